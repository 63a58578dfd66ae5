package dev.tidemark.workbench.connections;

import com.google.common.base.Splitter;
import dev.tidemark.workbench.form.FormItem;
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
        return Connection.Type.all().stream()
                .filter(type -> type.spelling().equalsIgnoreCase(spelling))
                .findFirst()
                .map(type -> {
                    Map<String, String> settings = new LinkedHashMap<>();
                    type.form()
                            .forEach(item -> settings.put(item.key(), String.join(", ", text.list(path(name, item)))));
                    return new Connection(name, type, settings);
                });
    }

    public static YamlText write(YamlText text, Connection connection) {
        String name = connection.name();
        Connection old = read(text, name).orElse(null);
        YamlText changed = text;
        if (old == null || !old.type().equals(connection.type())) {
            changed = text.remove(List.of(name))
                    .set(List.of(name, "type"), connection.type().spelling());
        }
        for (FormItem item : connection.type().form()) {
            List<String> path = path(name, item);
            List<String> values = values(connection.setting(item.key()), item);
            if (!values.equals(changed.list(path))) {
                changed = values.size() == 1 ? changed.set(path, values.get(0)) : changed.set(path, values);
            }
        }
        return changed;
    }

    static List<String> path(String name, FormItem item) {
        return Stream.concat(Stream.of(name), item.path().stream()).toList();
    }

    private static List<String> values(String value, FormItem item) {
        if (item.isList()) {
            return Splitter.onPattern("[,\\s]").omitEmptyStrings().splitToList(value);
        }
        return value.isEmpty()
                ? List.of()
                : List.of(item.control() == FormItem.Control.PASSWORD ? value : value.strip());
    }
}
