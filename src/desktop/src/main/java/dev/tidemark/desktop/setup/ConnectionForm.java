package dev.tidemark.desktop.setup;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.connections.Connections;
import dev.tidemark.workbench.form.FormItem;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** What has been typed for a connection, and what is wrong with it. It touches no file and no service. */
final class ConnectionForm {
    static final String NAME = "name";
    static final String KEY_FILE = "keyFile";
    static final String CLIENT_FILE = "clientFile";

    private final @Nullable Connection existing;
    private final Set<String> taken;
    private final ObjectProperty<Connection.Type> type;
    private final ObjectProperty<Login> login;
    private final StringProperty signIn = new SimpleStringProperty("");
    private final Map<String, StringProperty> fields = new LinkedHashMap<>();
    private final Set<String> touched = new HashSet<>();
    private final ObjectProperty<Map<String, String>> errors = new SimpleObjectProperty<>(Map.of());
    private final ObjectProperty<Connection> connection = new SimpleObjectProperty<>();

    /** @param taken the names of the other connections */
    ConnectionForm(@Nullable Connection existing, Connection.Type firstType, Set<String> taken) {
        this.existing = existing;
        this.taken = taken;
        type = new SimpleObjectProperty<>(firstType);
        login = new SimpleObjectProperty<>(
                existing == null ? Login.offeredFor(firstType).get(0) : Login.of(existing));
        if (existing != null) {
            fields.put(NAME, watched(NAME, existing.name()));
            for (FormItem item : existing.type().form()) {
                if (item.control() != FormItem.Control.GOOGLE_LOGIN) {
                    fields.put(item.key(), watched(item.key(), item.isSecret() ? "" : saved(item)));
                } else if (login.get().equals(Login.KEY_FILE)) {
                    fields.put(KEY_FILE, watched(KEY_FILE, saved(item)));
                } else if (login.get().equals(Login.BROWSER)) {
                    signIn.set(saved(item));
                }
            }
        }
        type.addListener((observable, before, now) -> {
            touched.retainAll(Set.of(NAME));
            login.set(Login.offeredFor(now).get(0));
            update();
        });
        login.addListener((observable, before, now) -> update());
        signIn.addListener((observable, before, now) -> update());
        update();
    }

    ObjectProperty<Connection.Type> type() {
        return type;
    }

    ObjectProperty<Login> login() {
        return login;
    }

    /** The result of signing in, or the reference to a saved one. */
    StringProperty signIn() {
        return signIn;
    }

    /** Types that have a key in common share what was typed for it. */
    StringProperty field(String key) {
        return fields.computeIfAbsent(key, absent -> watched(key, ""));
    }

    /** Fills a field on the user's behalf, which does not count as reaching it. */
    void suggest(String key, String value) {
        field(key).set(value);
        touched.remove(key);
        update();
    }

    /** A saved secret is never shown. Its field stays empty unless the user replaces it. */
    boolean keepsSecret(FormItem item) {
        return item.isSecret() && !saved(item).isEmpty();
    }

    boolean offers(FormItem item) {
        return item.login().isEmpty() || item.login().equals(login.get().label());
    }

    /** Whether saving may put something into the keychain. */
    boolean takesSecret() {
        return login.get().equals(Login.BROWSER)
                || type.get().form().stream().anyMatch(item -> item.isSecret() && offers(item));
    }

    ReadOnlyObjectProperty<Connection> connection() {
        return connection;
    }

    /** By key, for the fields that the user has reached: an untouched form is not scolded. */
    ReadOnlyObjectProperty<Map<String, String>> errors() {
        return errors;
    }

    /** Shows every error, and tells whether there is none. */
    boolean complete() {
        touched.addAll(List.of(NAME, KEY_FILE, CLIENT_FILE));
        type.get().form().forEach(item -> touched.add(item.key()));
        update();
        return errors.get().isEmpty();
    }

    private StringProperty watched(String key, String value) {
        StringProperty field = new SimpleStringProperty(value);
        field.addListener((observable, before, now) -> {
            touched.add(key);
            update();
        });
        return field;
    }

    private void update() {
        List<FormItem> offered = type.get().form().stream().filter(this::offers).toList();
        Map<String, String> settings = new LinkedHashMap<>();
        offered.forEach(item -> settings.put(item.key(), value(item)));
        Connection typed = new Connection(field(NAME).get().strip(), type.get(), settings);
        connection.set(typed);
        Map<String, String> found = new HashMap<>(Connections.validate(typed, taken));
        offered.stream()
                .filter(item -> !item.whenMissing().isEmpty() && value(item).isEmpty())
                .forEach(item -> found.putIfAbsent(item.key(), item.whenMissing()));
        if (login.get().equals(Login.KEY_FILE) && credentials().isEmpty()) {
            found.put(KEY_FILE, text("connection.needs.keyFile"));
        } else if (login.get().equals(Login.BROWSER) && credentials().isEmpty()) {
            found.put(CLIENT_FILE, text("connection.needs.clientFile"));
        }
        found.keySet().retainAll(touched);
        errors.set(found);
    }

    private String credentials() {
        return Map.of(
                        Login.BROWSER,
                        signIn.get(),
                        Login.KEY_FILE,
                        field(KEY_FILE).get().strip(),
                        Login.NONE,
                        "none")
                .getOrDefault(login.get(), "");
    }

    private String value(FormItem item) {
        if (item.control() == FormItem.Control.GOOGLE_LOGIN) {
            return credentials();
        }
        String typed = field(item.key()).get();
        String value = item.control() == FormItem.Control.PASSWORD ? typed : typed.strip();
        return value.isEmpty() && item.isSecret() ? saved(item) : value;
    }

    private String saved(FormItem item) {
        return existing == null ? "" : existing.setting(item.key());
    }
}
