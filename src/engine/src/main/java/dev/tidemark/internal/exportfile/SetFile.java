package dev.tidemark.internal.exportfile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.yaml.Setting;
import dev.tidemark.internal.spi.CatalogType;
import dev.tidemark.internal.spi.ConnectorTypes;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file of many members, parsed once. It writes out any member as the plain export that it stands for. */
public final class SetFile {
    private static final String FIELD = "field";

    private final String name;
    private final CatalogType<?> type;
    private final ConnectionsReader connections;
    private final BiFunction<String, Section, Export> reader;
    private final MemberSelection selection;
    private final boolean holdsNew;

    /** The file without what chooses its members. */
    private final Setting shared;

    private final @Nullable FieldPath preferredCursor;
    private final ExportSet set;

    /** @param reader reads a single export of that name */
    SetFile(
            String name,
            Setting root,
            CatalogType<?> type,
            ConnectionsReader connections,
            BiFunction<String, Section, Export> reader) {
        this.name = name;
        this.type = type;
        this.connections = connections;
        this.reader = reader;

        Section file = new Section(root).allowing(SetKeys.FILE);
        Setting source = file.get(ExportKeys.SOURCE);
        Section selecting = new Section(source)
                .allowing(SourceReader.keys(type).and(SetKeys.selecting(type)).names());
        selecting.atMostOne(type.membersKey(), type.entryKey());
        selection = new MemberSelection(
                type,
                selecting,
                file.find(SetKeys.OVERRIDES).map(Setting::entries).orElse(Map.of()));
        selection.overrides().forEach(override -> refuseForeignKeys(override.setting()));
        holdsNew = Stream.of(file, selecting)
                .anyMatch(section -> section.get(SetKeys.NEW).equals("hold"));

        Map<String, Setting> settings = Layers.written(root);
        settings.keySet().retainAll(ExportKeys.ALL.names());
        settings.put(
                ExportKeys.SOURCE.name(),
                without(source, SetKeys.selecting(type).names()));
        shared = root.withEntries(settings);
        preferredCursor = cursorField(shared)
                .filter(field -> !isNone(field))
                .map(field -> field.as(FieldPath::parse))
                .orElse(null);
        set = templates(file);
    }

    public ExportSet set() {
        return set;
    }

    public MemberSelection selection() {
        return selection;
    }

    public CatalogType<?> type() {
        return type;
    }

    /** The source's keys and those of its connection, for {@link CatalogType#catalog}. */
    public Section connection() {
        return connections.resolve(new Section(shared).get(ExportKeys.SOURCE));
    }

    /**
     * Tells this file's source from every other, and is the same on each machine that has the file. So a server goes by
     * its connection's name, or else by its address as written.
     */
    public String sourceIdentity() {
        String identity = set.template().source().identity();
        if (type.addressKeys().isEmpty()) {
            return identity;
        }
        Section source = new Section(new Section(shared).get(ExportKeys.SOURCE));
        return Stream.concat(Stream.of(ConnectionsReader.CONNECTION), type.addressKeys().stream())
                .flatMap(key -> source.written(key).stream())
                .flatMap(setting -> setting.items().stream())
                .map(Setting::raw)
                .collect(joining(" ", identity + " ", ""));
    }

    /** The connections as they were read. */
    public Map<Path, String> connectionTexts() {
        return connections.texts();
    }

    /** Whether a collection that appears after the first pass waits for consent. */
    public boolean holdsNew() {
        return holdsNew;
    }

    /** The field that the file wants as the cursor of each member that has it. */
    public Optional<FieldPath> preferredCursor() {
        return Optional.ofNullable(preferredCursor);
    }

    /** Whether the file leaves no choice of this member's cursor. */
    public boolean dictatesCursor(String path) {
        return dictatedCursor(selection.overridesOf(path)).isPresent();
    }

    /** @param cursor the one that was chosen for it; null for none. An override goes before it */
    public Export member(String path, @Nullable String cursor) {
        String member = selection.nameOf(path);
        return export(
                name + "." + member, member, selection.named(path).orElse(path), selection.overridesOf(path), cursor);
    }

    private ExportSet templates(Section file) {
        Export template = template(List.of());
        if (!template.destination().table().contains(ExportSet.STAND_IN)) {
            throw file.error(
                    ExportKeys.DESTINATION,
                    "would put every member into the table "
                            + template.destination().table() + ".",
                    "Write " + SetKeys.PLACEHOLDER + " in the table's name, as in table: \"raw_" + SetKeys.PLACEHOLDER
                            + "\".");
        }
        List<Export> overridden = selection.overrides().stream()
                .map(override -> template(List.of(override.setting())))
                .toList();
        return new ExportSet(
                name,
                selection.patterns(),
                template,
                overridden,
                Stream.concat(Stream.of(template), overridden.stream())
                        .flatMap(export -> export.warnings().stream())
                        .distinct()
                        .toList());
    }

    private Export template(List<Setting> overrides) {
        return export(name, ExportSet.STAND_IN, ExportSet.STAND_IN, overrides, null);
    }

    private Export export(
            String exportName, String member, String path, List<Setting> overrides, @Nullable String chosen) {
        Setting layered = overrides.stream().reduce(shared, Layers::apply);
        Section root = new Section(layered);
        Map<String, Setting> settings = Layers.written(layered);

        settings.put(ExportKeys.SOURCE.name(), withEntry(root.get(ExportKeys.SOURCE), path));
        settings.put(ExportKeys.DESTINATION.name(), withTable(root.get(ExportKeys.DESTINATION), member));

        Setting written = settings.remove(ExportKeys.CURSOR.name());
        Map<String, Setting> cursor = written == null ? new HashMap<>() : Layers.spelledOut(ExportKeys.CURSOR, written);
        Optional<Setting> field = dictatedCursor(overrides)
                .map(dictated -> Optional.of(dictated).filter(value -> !isNone(value)))
                .orElseGet(() -> Optional.ofNullable(chosen).map(value -> layered.literal("cursor.field", value)));
        field.ifPresent(value -> cursor.put(FIELD, value));
        if (field.isPresent()) {
            settings.put(
                    ExportKeys.CURSOR.name(),
                    requireNonNullElse(written, layered).withEntries(cursor));
        } else if (written != null) {
            // Its other keys would otherwise be judged only once a member has a cursor.
            cursor.put(FIELD, layered.literal("cursor.field", ExportSet.STAND_IN));
            new Section(layered, Map.of(ExportKeys.CURSOR.name(), written.withEntries(cursor))).get(ExportKeys.CURSOR);
        }
        return reader.apply(exportName, new Section(layered.withEntries(settings)));
    }

    private Setting withTable(Setting destination, String member) {
        Section resolved = connections.resolve(destination);
        Key<?> key = ConnectionsReader.type(resolved, ConnectorTypes.destinations(), DestinationReader::keys)
                .tableKey();
        Setting table = resolved.written(key).orElseGet(() -> destination.literal(key.name(), SetKeys.PLACEHOLDER));
        Map<String, Setting> entries = Layers.written(destination);
        entries.put(key.name(), table.withText(table.raw().replace(SetKeys.PLACEHOLDER, member)));
        return destination.withEntries(entries);
    }

    private Optional<Setting> dictatedCursor(List<Setting> overrides) {
        return overrides.stream()
                .flatMap(override -> cursorField(override).stream())
                .reduce((first, later) -> later)
                .or(() -> cursorField(shared).filter(SetFile::isNone));
    }

    /** An override cannot point at other documents, since the roster would not know of them. */
    private void refuseForeignKeys(Setting override) {
        if (override.isNull()) {
            return;
        }
        new Section(override)
                .allowing(SetKeys.OVERRIDE.names())
                .written(ExportKeys.SOURCE)
                .ifPresent(source -> new Section(source)
                        .refuse(
                                "is the same for every member.",
                                "Remove it here, or give these documents a file of their own.",
                                Stream.concat(
                                                Stream.of(
                                                        ConnectionsReader.TYPE,
                                                        ConnectionsReader.CONNECTION,
                                                        type.entryKey()),
                                                type.keys().all().stream()
                                                        .filter(key -> key.input() != null
                                                                && requireNonNull(key.input())
                                                                        .ofConnection()))
                                        .toArray(Key<?>[]::new)));
    }

    private static Optional<Setting> cursorField(Setting settings) {
        return Optional.ofNullable(Layers.written(settings).get(ExportKeys.CURSOR.name()))
                .map(cursor -> Layers.spelledOut(ExportKeys.CURSOR, cursor).get(FIELD));
    }

    private static boolean isNone(Setting field) {
        return field.text().equalsIgnoreCase(SetKeys.NO_CURSOR);
    }

    private Setting withEntry(Setting source, String path) {
        Section member = type.member(connections.resolve(source), path);
        Map<String, Setting> entries = Layers.written(source);
        type.keys().all().forEach(key -> member.written(key).ifPresent(value -> entries.put(key.name(), value)));
        return source.withEntries(entries);
    }

    private static Setting without(Setting map, List<String> keys) {
        Map<String, Setting> entries = Layers.written(map);
        keys.forEach(entries::remove);
        return map.withEntries(entries);
    }
}
