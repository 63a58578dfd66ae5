package dev.tidemark.internal.deploy;

import dev.tidemark.api.CommonCode;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How Cloud Run reaches private addresses: straight through a network and its subnet, or by a connector. */
public record Vpc(
        @Nullable String network,
        @Nullable String subnet,
        @Nullable String connector) {
    public static final Vpc NONE = new Vpc(null, null, null);

    public Vpc {
        if (connector != null && (network != null || subnet != null)) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "A VPC is reached either by a connector, or by its network and subnet.", "Keep one of the two.");
        }
        for (String name :
                Stream.of(network, subnet, connector).filter(Objects::nonNull).toList()) {
            if (!name.matches("[a-z][a-z0-9:./-]*")) {
                throw CommonCode.INVALID_OPTION.needsFix(
                        name + " is no name in a VPC.",
                        "Write one such as default, or a full name that starts with projects/.");
            }
        }
    }

    /** For gcloud. Google's own services stay on their usual route, so the network needs no NAT. */
    List<String> flags() {
        return equals(NONE)
                ? List.of()
                : Stream.of(
                                flag("network", network),
                                flag("subnet", subnet),
                                flag("vpc-connector", connector),
                                flag("vpc-egress", "private-ranges-only"))
                        .flatMap(Optional::stream)
                        .toList();
    }

    private static Optional<String> flag(String name, @Nullable String value) {
        return Optional.ofNullable(value).map(given -> "--" + name + "=" + given);
    }
}
