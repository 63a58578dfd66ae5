package dev.tidemark.internal.connector.aws;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/** Credentials for Amazon's services: an access key, a profile's, or the usual ones of the AWS SDK. */
public final class AwsLogin {
    private AwsLogin() {}

    /** The causes are left out because they can quote a file of credentials, or what a program printed for them. */
    public static AwsCredentialsProvider credentials(
            Unload.@Nullable AccessKey key, @Nullable String profile, Secrets secrets) {
        if (key != null) {
            return StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(secrets.reveal(key.id()), secrets.reveal(key.secret())));
        }
        AwsCredentialsProvider usual = profile == null
                ? DefaultCredentialsProvider.builder().build()
                : ProfileCredentialsProvider.create(profile);
        return () -> {
            try {
                return usual.resolveCredentials();
            } catch (RuntimeException e) {
                throw profile == null
                        ? CommonCode.UNAUTHENTICATED.needsFix(
                                "No usable AWS credentials were found.",
                                "Set profile, or accessKeyId and secretAccessKey, or sign in with the aws command.")
                        : CommonCode.UNAUTHENTICATED.needsFix(
                                "The AWS profile " + profile + " does not exist, or gives no credentials.",
                                "Check its name, or renew its sign-in with the aws command.");
            }
        };
    }
}
