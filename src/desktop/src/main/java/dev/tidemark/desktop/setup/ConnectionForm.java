package dev.tidemark.desktop.setup;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.Objects.requireNonNull;

import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.connections.Connections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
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
    private static final String CREDENTIALS = "credentials";
    private static final Set<String> SECRETS = Set.of("password", "apiKey");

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
        Stream.concat(
                        Stream.of(NAME, KEY_FILE, CLIENT_FILE),
                        Stream.of(Connection.Type.values()).flatMap(each -> each.keys().stream()))
                .filter(key -> !key.equals(CREDENTIALS))
                .forEach(key -> fields.put(key, new SimpleStringProperty(SECRETS.contains(key) ? "" : saved(key))));
        if (existing != null) {
            field(NAME).set(existing.name());
            field(KEY_FILE).set(login.get() == Login.KEY_FILE ? saved(CREDENTIALS) : "");
            signIn.set(login.get() == Login.BROWSER ? saved(CREDENTIALS) : "");
        }
        fields.forEach((key, field) -> field.addListener((observable, before, now) -> {
            touched.add(key);
            update();
        }));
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

    Set<String> keys() {
        return fields.keySet();
    }

    StringProperty field(String key) {
        return requireNonNull(fields.get(key), key);
    }

    /** Fills a field on the user's behalf, which does not count as reaching it. */
    void suggest(String key, String value) {
        field(key).set(value);
        touched.remove(key);
        update();
    }

    /** A saved secret is never shown. Its field stays empty unless the user replaces it. */
    boolean keepsSecret(String key) {
        return SECRETS.contains(key) && !saved(key).isEmpty();
    }

    boolean offers(String key) {
        return switch (key) {
            case NAME -> true;
            case KEY_FILE -> login.get() == Login.KEY_FILE;
            case CLIENT_FILE -> login.get() == Login.BROWSER;
            case "user", "password" -> login.get() == Login.PASSWORD;
            case "apiKey" -> login.get() == Login.API_KEY;
            default -> type.get().keys().contains(key);
        };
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
        touched.addAll(fields.keySet());
        update();
        return errors.get().isEmpty();
    }

    private void update() {
        Map<String, String> settings = new LinkedHashMap<>();
        for (String key : type.get().keys()) {
            settings.put(key, key.equals(CREDENTIALS) ? credentials() : offers(key) ? value(key) : "");
        }
        Connection typed = new Connection(value(NAME), type.get(), settings);
        connection.set(typed);
        Map<String, String> found = new HashMap<>(Connections.validate(typed, taken));
        require(found, KEY_FILE, value(KEY_FILE));
        require(found, CLIENT_FILE, signIn.get());
        require(found, "user", value("user"));
        require(found, "apiKey", value("apiKey"));
        found.keySet().retainAll(touched);
        errors.set(found);
    }

    private void require(Map<String, String> found, String key, String value) {
        if (offers(key) && value.isEmpty()) {
            found.putIfAbsent(key, text("connection.needs." + key));
        }
    }

    private String credentials() {
        return switch (login.get()) {
            case BROWSER -> signIn.get();
            case KEY_FILE -> value(KEY_FILE);
            case NONE -> "none";
            default -> "";
        };
    }

    private String value(String key) {
        String typed = field(key).get();
        if (key.equals("password") && !typed.isEmpty()) {
            return typed;
        }
        return typed.isBlank() && SECRETS.contains(key) ? saved(key) : typed.strip();
    }

    private String saved(String key) {
        return existing == null ? "" : existing.setting(key);
    }
}
