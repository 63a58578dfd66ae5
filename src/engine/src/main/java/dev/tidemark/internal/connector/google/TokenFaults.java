package dev.tidemark.internal.connector.google;

import com.google.common.base.Throwables;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.TidemarkException;
import java.io.EOFException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;

/** Failures to fetch a token that say nothing about the credentials, though the library reports them in the same way. */
public final class TokenFaults {
    /** The metadata server's and a proxy's statuses reach us only as text. */
    private static final Pattern PASSING_REPLY =
            Pattern.compile("Unexpected Error code (408|429|5\\d\\d)|Unable to tunnel");

    private TokenFaults() {}

    /** Leaves out the cause, which can quote the exchange with the token server. */
    public static Optional<TidemarkException> transientFault(Throwable failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        boolean passing = causes.stream().noneMatch(CertificateException.class::isInstance)
                && causes.stream()
                        .anyMatch(cause -> cause instanceof SSLException
                                || cause instanceof EOFException
                                || PASSING_REPLY
                                        .matcher(String.valueOf(cause.getMessage()))
                                        .find());
        return passing
                ? Optional.of(CommonCode.UNREACHABLE.transientFailure(
                        "The exchange with Google's sign-in service broke off.", null))
                : Optional.empty();
    }
}
