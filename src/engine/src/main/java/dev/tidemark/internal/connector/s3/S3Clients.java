package dev.tidemark.internal.connector.s3;

import dev.tidemark.internal.connector.aws.AwsLogin;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unload;
import java.time.Duration;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Sets up the AWS SDK's client so that it also suits the stores that imitate S3. */
final class S3Clients {
    private static final Duration CONNECT = Duration.ofSeconds(10);
    private static final Duration SILENCE = Duration.ofSeconds(60);

    /** Enough for a part to go up a slow line that all streams share. */
    private static final Duration WHOLE_CALL = Duration.ofMinutes(15);

    private static final int MOST_CONNECTIONS = 1000;

    private S3Clients() {}

    static S3Client open(Unload.S3 place, Secrets secrets) {
        S3ClientBuilder client = S3Client.builder()
                .credentialsProvider(AwsLogin.credentials(place.key(), place.profile(), secrets))
                .region(region(place))
                .httpClientBuilder(Apache5HttpClient.builder()
                        .connectionTimeout(CONNECT)
                        .socketTimeout(SILENCE)
                        .maxConnections(MOST_CONNECTIONS))
                .overrideConfiguration(settings ->
                        settings.retryStrategy(AwsRetryStrategy.doNotRetry()).apiCallTimeout(WHOLE_CALL))
                // Many stores refuse the SDK's own checksums, and all but directory buckets check a Content-MD5.
                .requestChecksumCalculation(
                        isDirectoryBucket(place)
                                ? RequestChecksumCalculation.WHEN_SUPPORTED
                                : RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(settings -> settings.chunkedEncodingEnabled(false));
        return place.endpoint() == null
                ? client.crossRegionAccessEnabled(true).build()
                : client.endpointOverride(place.endpoint())
                        .forcePathStyle(!isDirectoryBucket(place))
                        .build();
    }

    /** Amazon keeps this ending for the buckets of S3 Express One Zone. */
    static boolean isDirectoryBucket(Unload.S3 place) {
        return place.bucket().endsWith("--x-s3");
    }

    /** S3 redirects to the bucket's own region, so a guess will do where the SDK would ask a metadata address. */
    private static Region region(Unload.S3 place) {
        if (place.region() != null) {
            return Region.of(place.region());
        }
        try {
            return new AwsRegionProviderChain(
                            new SystemSettingsRegionProvider(),
                            new AwsProfileRegionProvider(ProfileFile::defaultProfileFile, place.profile()))
                    .getRegion();
        } catch (SdkClientException e) {
            return Region.US_EAST_1;
        }
    }
}
