package dev.tidemark.cli.command;

import com.google.common.net.InetAddresses;
import dev.tidemark.api.CommonCode;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the scheduler answers {@code /healthz} and {@code /metrics}. */
final class ListenFlags {
    @Option(names = "--port", paramLabel = "N", description = "Answer /healthz and Prometheus' /metrics on this port.")
    private @Nullable Integer port;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "With --port: listen there, such as 0.0.0.0 (default: 127.0.0.1).")
    private @Nullable String bind;

    /** Null without a port. */
    @Nullable
    InetSocketAddress address() {
        if (port == null) {
            if (bind != null) {
                throw CommonCode.INVALID_OPTION.needsFix("--bind needs a port.", "Add --port, such as --port 9464.");
            }
            return null;
        } else if (port < 0 || port > 65_535) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "There is no port " + port + ".", "Write a number up to 65535, or 0 for any free one.");
        }
        String host = bind == null || bind.equalsIgnoreCase("localhost") ? "127.0.0.1" : bind.replaceAll("^\\[|]$", "");
        if (!InetAddresses.isInetAddress(host)) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "--bind cannot be \"" + bind + "\".", "Write an IP address of this machine, or 0.0.0.0 for all.");
        }
        return new InetSocketAddress(InetAddresses.forString(host), port);
    }

    /** The same flags for another command line. */
    List<String> arguments() {
        InetSocketAddress address = address();
        return address == null
                ? List.of()
                : List.of(
                        "--port",
                        Integer.toString(address.getPort()),
                        "--bind",
                        InetAddresses.toAddrString(address.getAddress()));
    }
}
