package dev.tidemark.workbench.connections;

import com.google.common.base.Splitter;
import dev.tidemark.workbench.yaml.YamlText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A connection as YAML. */
public final class ConnectionText {
    private ConnectionText() {}

    /** Empty if the entry has no type that a connection can have. */
    static Optional<Connection> read(YamlText text, String name) {
        String spelling = text.get(List.of(name, "type")).orElse("").replaceAll("[-_ ]", "");
        return Stream.of(Connection.Type.values())
                .filter(type -> type.spelling().equalsIgnoreCase(spelling))
                .findFirst()
                .map(type -> {
                    Map<String, String> settings = new LinkedHashMap<>();
                    type.keys().forEach(key -> settings.put(key, String.join(", ", text.list(List.of(name, key)))));
                    return new Connection(name, type, settings);
                });
    }

    public static YamlText write(YamlText text, Connection connection) {
        String name = connection.name();
        Connection old = read(text, name).orElse(null);
        YamlText changed = text;
        if (old == null || old.type() != connection.type()) {
            changed = text.remove(List.of(name))
                    .set(List.of(name, "type"), connection.type().spelling());
        }
        for (String key : connection.type().keys()) {
            List<String> path = List.of(name, key);
            List<String> values = values(connection, key);
            if (!values.equals(changed.list(path))) {
                changed = values.size() == 1 ? changed.set(path, values.get(0)) : changed.set(path, values);
            }
        }
        return changed;
    }

    static List<String> values(Connection connection, String key) {
        String value = connection.setting(key);
        if (key.equals("url")) {
            return Splitter.onPattern("[,\\s]").omitEmptyStrings().splitToList(value);
        }
        return value.isEmpty() ? List.of() : List.of(key.equals("password") ? value : value.strip());
    }
}
