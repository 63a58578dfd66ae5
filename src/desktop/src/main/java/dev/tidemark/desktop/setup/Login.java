package dev.tidemark.desktop.setup;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.form.FormItem;
import java.util.List;
import java.util.stream.Stream;

/** A way of proving who the user is: one of Google's, one that a connector names, or none. */
record Login(String label) {
    static final Login BROWSER = new Login(text("login.browser"));
    static final Login DEFAULT = new Login(text("login.default"));
    static final Login KEY_FILE = new Login(text("login.key_file"));
    static final Login NONE = new Login(text("login.none"));

    static List<Login> offeredFor(Connection.Type type) {
        Stream<Login> ways = type.form().stream()
                .filter(FormItem::isOfLogin)
                .flatMap(item -> item.login().isEmpty()
                        ? Stream.of(BROWSER, DEFAULT, KEY_FILE)
                        : Stream.of(new Login(item.login())));
        return Stream.concat(ways, Stream.of(NONE)).distinct().toList();
    }

    static Login of(Connection connection) {
        Login found = NONE;
        for (FormItem item : connection.type().form()) {
            String value = connection.setting(item.key());
            if (item.control() == FormItem.Control.GOOGLE_LOGIN) {
                found = ofGoogle(value);
            } else if (item.isOfLogin() && !value.isEmpty()) {
                found = new Login(item.login());
            }
        }
        return found;
    }

    private static Login ofGoogle(String credentials) {
        return switch (credentials) {
            case "" -> DEFAULT;
            case "none" -> NONE;
            default -> credentials.startsWith("${keychain:") ? BROWSER : KEY_FILE;
        };
    }
}
