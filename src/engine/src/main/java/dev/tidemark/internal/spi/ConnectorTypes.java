package dev.tidemark.internal.spi;

import dev.tidemark.internal.settings.Destination;
import dev.tidemark.internal.settings.SourceSettings;
import java.util.List;
import java.util.ServiceLoader;

/** The registered types, in the order of their registration. */
public final class ConnectorTypes {
    private static final List<ConnectorType> ALL =
            ServiceLoader.load(ConnectorType.class, ConnectorType.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private ConnectorTypes() {}

    public static List<ConnectorType> all() {
        return ALL;
    }

    public static List<SourceType<?>> sources() {
        return ALL.stream()
                .filter(SourceType.class::isInstance)
                .<SourceType<?>>map(type -> (SourceType<?>) type)
                .toList();
    }

    public static List<DestinationType<?>> destinations() {
        return ALL.stream()
                .filter(DestinationType.class::isInstance)
                .<DestinationType<?>>map(type -> (DestinationType<?>) type)
                .toList();
    }

    public static ConnectorType named(String name) {
        return named(ALL, name);
    }

    /** Unloads have one kind of source. */
    public static ResultType ofUnloads() {
        return ALL.stream()
                .filter(ResultType.class::isInstance)
                .map(ResultType.class::cast)
                .findFirst()
                .orElseThrow();
    }

    public static SourceType<?> of(SourceSettings source) {
        return named(sources(), source.type());
    }

    public static DestinationType<?> of(Destination destination) {
        return named(destinations(), destination.type());
    }

    private static <T extends ConnectorType> T named(List<T> types, String name) {
        return types.stream()
                .filter(type -> type.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
