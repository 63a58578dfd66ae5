package dev.tidemark.internal.settings.key;

import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.settings.Addresses;
import dev.tidemark.internal.settings.Units;
import dev.tidemark.internal.settings.yaml.Setting;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * How a value is written and read.
 *
 * @param isList whether several values may stand in the place of one
 * @param choices the spellings of a {@link Kind#CHOICE}
 * @param members the keys of a {@link Kind#SECTION}
 * @param schema what JSON Schema says of one value, apart from choices and members
 */
public record Syntax<T>(
        Kind kind,
        boolean isList,
        List<String> choices,
        Keys members,
        Map<String, Object> schema,
        Function<Setting, T> reader) {

    /** What forms, the keychain and a deployment have to know of a value. */
    public enum Kind {
        TEXT,
        /** Several lines, such as SQL. */
        CODE,
        CHOICE,
        SWITCH,
        SECTION,
        /** A file that need not exist yet. */
        NEW_FILE,
        /** A file of public certificates, which a deployment takes along. */
        CERTIFICATE,
        SECRET,
        /** A secret in which spaces count. */
        PASSWORD,
        /** Kept like the secret that it names, and harmless alone. */
        SECRET_ID,
        GOOGLE_LOGIN;

        public boolean isSecret() {
            return this == SECRET || this == PASSWORD || this == SECRET_ID;
        }
    }

    /** @param types JSON Schema's; a string if there is none */
    public static <T> Syntax<T> of(Function<Setting, T> reader, String... types) {
        Object type = types.length > 1 ? List.of(types) : types.length == 1 ? types[0] : "string";
        return new Syntax<>(Kind.TEXT, false, List.of(), Keys.NONE, Map.of("type", type), reader);
    }

    public static Syntax<String> text() {
        return of(Setting::text);
    }

    /** @param parser throws {@link IllegalArgumentException} with the remedy as its message */
    public static <T> Syntax<T> text(Function<String, T> parser) {
        return of(setting -> setting.as(parser));
    }

    public static Syntax<Path> file(Kind kind) {
        return of(Setting::path).as(kind);
    }

    public static Syntax<Secret> secret() {
        return of(Setting::secret).as(Kind.SECRET);
    }

    /** An address that holds no secret, since messages show it. */
    public static Syntax<URI> url() {
        return of(setting -> {
            if (setting.text().contains("@")) {
                throw setting.error(
                        "holds a user or password, which would show in messages.",
                        "Move the user and password to their own settings.");
            } else if (setting.text().contains("?")) {
                throw setting.error(
                        "holds a query, which Tidemark cannot send.", "End the address before the question mark.");
            }
            return setting.as(Addresses::url);
        });
    }

    public static Syntax<Boolean> onOff() {
        return of(
                        setting -> setting.as(text -> switch (Setting.loose(text)) {
                            case "true", "yes", "on" -> true;
                            case "false", "no", "off" -> false;
                            default -> throw new IllegalArgumentException("Write true or false.");
                        }),
                        "boolean",
                        "string")
                .as(Kind.SWITCH);
    }

    public static Syntax<Long> count(long least, long most) {
        Syntax<Long> syntax = of(
                        setting -> {
                            long count = setting.as(Units::count);
                            if (count < least || count > most) {
                                throw setting.error(
                                        "cannot be " + count + ".",
                                        "Write " + (count < least ? least + " or more." : most + " or less."));
                            }
                            return count;
                        },
                        "integer",
                        "string")
                .with("minimum", least);
        return most == Long.MAX_VALUE ? syntax : syntax.with("maximum", most);
    }

    /** From 1 to the most. */
    public static Syntax<Integer> count(int most) {
        return count(1, most).map(Long::intValue);
    }

    /** In bytes. */
    public static Syntax<Long> size() {
        return of(setting -> setting.as(Units::bytes), "integer", "string");
    }

    /** The bounds are written as in a file. */
    public static Syntax<Long> size(String least, String most) {
        return size().within(least, most, Units::bytes, "200MB");
    }

    /** The bounds are written as in a file. */
    public static Syntax<Duration> duration(String least, String most) {
        return text(Units::duration).within(least, most, Units::duration, "30s");
    }

    public static <T> Syntax<T> choice(List<T> values, Function<T, String> spelling) {
        return new Syntax<>(
                Kind.CHOICE,
                false,
                values.stream().map(spelling).toList(),
                Keys.NONE,
                Map.of(),
                setting -> setting.choice(values, spelling));
    }

    /** Spelled in lower case. */
    public static <T extends Enum<T>> Syntax<T> choice(List<T> values) {
        return choice(values, value -> value.name().toLowerCase(Locale.ROOT));
    }

    public static Syntax<String> choice(String... values) {
        return choice(List.of(values), value -> value);
    }

    public static <T> Syntax<T> section(Keys keys, Function<Section, T> reader) {
        return new Syntax<>(
                Kind.SECTION, false, List.of(), keys, Map.of(), setting -> reader.apply(keys.open(setting)));
    }

    /** A single value counts as a list of one. */
    public Syntax<List<T>> list() {
        return new Syntax<>(
                kind,
                true,
                choices,
                members,
                schema,
                setting -> setting.items().stream().map(reader).toList());
    }

    public <R> Syntax<R> map(Function<T, R> conversion) {
        return new Syntax<>(kind, isList, choices, members, schema, reader.andThen(conversion));
    }

    /** Refuses a value that passes the test. */
    public Syntax<T> unless(Predicate<T> wrong, String problem, String remedy) {
        return new Syntax<>(kind, isList, choices, members, schema, setting -> {
            T value = reader.apply(setting);
            if (wrong.test(value)) {
                throw setting.error(problem, remedy);
            }
            return value;
        });
    }

    public Syntax<T> as(Kind other) {
        return new Syntax<>(other, isList, choices, members, schema, reader);
    }

    /** With one more keyword of JSON Schema. */
    public Syntax<T> with(String keyword, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(schema);
        more.put(keyword, value);
        return new Syntax<>(kind, isList, choices, members, more, reader);
    }

    private Syntax<T> within(String least, String most, Function<String, Comparable<T>> parser, String example) {
        return unless(
                value -> parser.apply(least).compareTo(value) > 0
                        || parser.apply(most).compareTo(value) < 0,
                "must be between " + least + " and " + most + ".",
                "Write it with its unit, such as " + example + ".");
    }
}
