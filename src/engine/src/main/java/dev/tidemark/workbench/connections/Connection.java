package dev.tidemark.workbench.connections;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.tidemark.internal.spi.CatalogType;
import dev.tidemark.internal.spi.ConnectorType;
import dev.tidemark.internal.spi.ConnectorTypes;
import dev.tidemark.internal.spi.DestinationType;
import dev.tidemark.internal.spi.ResultType;
import dev.tidemark.internal.spi.SourceType;
import dev.tidemark.workbench.form.FormItem;
import dev.tidemark.workbench.form.Forms;
import java.util.List;
import java.util.Map;

/**
 * An entry of {@code connections.yaml}, saved or not.
 *
 * @param settings by the keys of the type's form; blank ones are dropped. The values of a list are separated by commas. A
 *     secret is a reference such as {@code ${env:NAME}}, or the secret as it was typed, which saving moves to the keychain.
 *     {@code credentials} is absent for application default credentials, or holds {@code none}, a key file's path, a
 *     reference, or the result of {@link GoogleSignIn}, which saving moves too.
 */
public record Connection(String name, Type type, Map<String, String> settings) {
    public Connection {
        settings = ImmutableMap.copyOf(Maps.filterValues(settings, value -> !value.isBlank()));
    }

    /** @param spelling as files write it */
    public record Type(String spelling) {
        /** Every destination, and every source that lists what it offers. */
        public static List<Type> all() {
            return ConnectorTypes.all().stream()
                    .filter(type -> type instanceof CatalogType || type instanceof DestinationType)
                    .map(type -> new Type(type.name()))
                    .toList();
        }

        public String label() {
            return connector().label();
        }

        public boolean isSource() {
            return connector() instanceof SourceType;
        }

        /** Whether what it lists may have more below it. */
        public boolean hasChildren() {
            return connector() instanceof CatalogType<?> type && type.hasChildren();
        }

        public boolean canBeUnloaded() {
            return connector() instanceof ResultType;
        }

        /** Other keys that a file holds are left as they are. */
        public List<FormItem> form() {
            return Forms.ofConnection(connector());
        }

        public ConnectorType connector() {
            return ConnectorTypes.named(spelling);
        }
    }

    /** Empty if it is left out. */
    public String setting(String key) {
        return settings.getOrDefault(key, "");
    }

    /** Leaves out the settings, which may hold a secret. */
    @Override
    public String toString() {
        return type.label() + " " + name;
    }
}
