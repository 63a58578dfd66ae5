package dev.tidemark.workbench.connections;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.exportfile.ConnectionsReader;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Rule;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.workbench.form.FormItem;
import dev.tidemark.workbench.yaml.YamlText;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a form can tell about a connection without trying it: the parser's verdict on each key and rule. */
final class ConnectionRules {
    private static final Path FILE = Path.of("connections.yaml");

    private final Map<String, String> problems = new LinkedHashMap<>();

    private ConnectionRules() {}

    static Map<String, String> problems(Connection connection, Set<String> taken) {
        ConnectionRules rules = new ConnectionRules();
        if (!connection.name().matches("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._-]{0,99}(?<! )")) {
            rules.problems.put("name", "Write a name of letters, digits, spaces, dots and dashes, such as shop-prod.");
        } else if (taken.contains(connection.name())) {
            rules.problems.put("name", "Another connection has this name.");
        }
        Connection named = new Connection("connection", connection.type(), connection.settings());
        String yaml = ConnectionText.write(YamlText.of("", FILE), named).text();
        rules.parse(
                new ConnectionsReader(yaml, FILE, Map.of()).connection(named.name()),
                connection.type().connector().keys(),
                "");
        List<FormItem> form = connection.type().form();
        Set<String> logins = form.stream()
                .filter(item -> connection.settings().containsKey(item.key()))
                .map(FormItem::login)
                .collect(toSet());
        form.stream()
                .filter(item ->
                        !item.whenMissing().isEmpty() && !connection.settings().containsKey(item.key()))
                .filter(item -> item.login().isEmpty() || logins.contains(item.login()))
                .forEach(item -> rules.problems.putIfAbsent(item.key(), item.whenMissing()));
        return rules.problems;
    }

    private void parse(Section section, Keys keys, String prefix) {
        for (Key<?> key : keys.all()) {
            Syntax.Kind kind = key.syntax().kind();
            if (section.has(key) && kind == Syntax.Kind.SECTION) {
                parse(new Section(section.setting(key)), key.syntax().members(), prefix + key.name() + ".");
            } else if (section.has(key) && !kind.isSecret() && !refersToVariable(section.setting(key))) {
                try {
                    section.get(key);
                } catch (TidemarkException e) {
                    problems.put(prefix + key.name(), e.remedy());
                }
            }
        }
        keys.rules().stream()
                .filter(rule -> isBroken(rule, section))
                .forEach(rule -> problems.putIfAbsent(prefix + rule.key().name(), rule.remedy()));
    }

    /** Its value is known only where the export runs. */
    private static boolean refersToVariable(Setting setting) {
        return setting.items().stream()
                .anyMatch(item ->
                        Secret.VARIABLE.matcher(JsonValues.text(item.value())).find());
    }

    private static boolean isBroken(Rule rule, Section section) {
        try {
            return rule.isBroken().test(section);
        } catch (TidemarkException e) {
            // It rests on a value that is wrong, and reported, or on a variable.
            return false;
        }
    }
}
