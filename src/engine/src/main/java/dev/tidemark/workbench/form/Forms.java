package dev.tidemark.workbench.form;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.internal.exportfile.DestinationReader;
import dev.tidemark.internal.exportfile.FileKeys;
import dev.tidemark.internal.exportfile.SourceReader;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.spi.ConnectorType;
import dev.tidemark.internal.spi.ConnectorTypes;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.Services;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Derives the forms from the keys. Touches nothing. */
public final class Forms {
    private Forms() {}

    public static List<FormItem> ofConnection(ConnectorType type) {
        return items(type.keys(), true, input -> true);
    }

    public static List<FormItem> ofJob(Job job) {
        Job judged = job instanceof ExportSet set ? set.template() : job;
        List<FormItem> form =
                items(FileKeys.of(job), false, input -> input.applies().test(judged));
        return job instanceof ExportSet ? withCursorPrompt(form, "Chosen for each member") : form;
    }

    /** Its cursor stands in no file unless an override names it, so the empty field shows the one in force. */
    public static List<FormItem> ofMember(Export member) {
        return member.cursor() == null
                ? ofJob(member)
                : withCursorPrompt(ofJob(member), member.cursor().field().toString());
    }

    /** For a file whose mistake hides its types. */
    public static List<FormItem> ofUnreadable(boolean unload) {
        Keys anyDestination =
                DestinationReader.keys(ConnectorTypes.destinations().get(0));
        return items(unload ? FileKeys.ofUnload() : FileKeys.ofExport(Keys.NONE, anyDestination), false, input -> true);
    }

    /** The name of a setting's field, in whichever form has one. */
    public static Optional<String> labelOf(String setting) {
        Stream<Keys> exports = ConnectorTypes.sources().stream()
                .flatMap(source -> ConnectorTypes.destinations().stream()
                        .map(destination ->
                                FileKeys.ofExport(SourceReader.keys(source), DestinationReader.keys(destination))));
        return Stream.concat(exports, Stream.of(FileKeys.ofUnload()))
                .flatMap(keys -> items(keys, false, input -> true).stream())
                .filter(item -> item.key().equals(setting))
                .map(FormItem::label)
                .findFirst();
    }

    /** The field for what a source's export reads, such as its collection. */
    public static Optional<FormItem> ofEntry(Connection source) {
        return item(Services.sourceType(source).entryKey());
    }

    public static Optional<FormItem> ofFilter(Connection source) {
        return Services.sourceType(source).filterKey().flatMap(Forms::item);
    }

    /** An export's modes with their names, the default first. */
    public static Map<String, String> modes() {
        return items(Keys.of(DestinationReader.MODE), false, input -> true)
                .get(0)
                .choices();
    }

    private static List<FormItem> withCursorPrompt(List<FormItem> form, String prompt) {
        return form.stream()
                .map(item -> item.key().equals("cursor.field") ? item.withPrompt(prompt) : item)
                .toList();
    }

    private static Optional<FormItem> item(Key<?> key) {
        return items(Keys.of(key), false, input -> true).stream().findFirst();
    }

    private static List<FormItem> items(Keys keys, boolean ofConnection, Predicate<Input> applies) {
        return keys.flattened()
                .flatMap(nested -> Stream.ofNullable(nested.key().input())
                        .filter(input -> input.ofConnection() == ofConnection)
                        .map(input -> item(nested, input, applies.test(input))))
                .toList();
    }

    private static FormItem item(Keys.Nested nested, Input input, boolean applies) {
        Syntax<?> syntax = nested.key().syntax();
        String fallback = requireNonNullElse(nested.key().fallback(), "");
        Map<String, String> choices = new LinkedHashMap<>();
        if (!syntax.choices().isEmpty()) {
            choices.put(fallback, input.prompt());
            List<String> names = input.choices().isEmpty() ? syntax.choices() : input.choices();
            for (int i = 0; i < names.size(); i++) {
                choices.put(syntax.choices().get(i), names.get(i));
            }
        }
        return new FormItem(
                nested.path(),
                control(syntax.kind()),
                input.label(),
                input.hint(),
                input.prompt().isEmpty() ? fallback : input.prompt(),
                input.whenMissing(),
                input.login(),
                Collections.unmodifiableMap(choices),
                input.isWide(),
                syntax.isList() && syntax.kind() != Syntax.Kind.CODE,
                nested.isShorthand(),
                applies);
    }

    private static FormItem.Control control(Syntax.Kind kind) {
        return switch (kind) {
            case TEXT, SECTION -> FormItem.Control.TEXT;
            case CODE -> FormItem.Control.CODE;
            case CHOICE -> FormItem.Control.CHOICE;
            case SWITCH -> FormItem.Control.SWITCH;
            case CERTIFICATE -> FormItem.Control.FILE;
            case NEW_FILE -> FormItem.Control.NEW_FILE;
            case SECRET, SECRET_ID -> FormItem.Control.SECRET;
            case PASSWORD -> FormItem.Control.PASSWORD;
            case GOOGLE_LOGIN -> FormItem.Control.GOOGLE_LOGIN;
        };
    }
}
