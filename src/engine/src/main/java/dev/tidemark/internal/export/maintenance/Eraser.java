package dev.tidemark.internal.export.maintenance;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Cost;
import dev.tidemark.api.Erasure;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.PathMatcher;
import dev.tidemark.internal.export.convert.Conversion;
import dev.tidemark.internal.export.plan.Estimates;
import dev.tidemark.internal.export.plan.WholeSource;
import dev.tidemark.internal.export.stage.WorkArea;
import dev.tidemark.internal.schema.Remasker;
import dev.tidemark.internal.settings.DocumentPaths;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Masks;
import dev.tidemark.internal.spi.source.Position;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.spi.warehouse.Dialect;
import dev.tidemark.internal.spi.warehouse.TableChange;
import dev.tidemark.internal.support.Events;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.RunIds;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.FencedChange;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.migration.KeyChange;
import dev.tidemark.internal.table.migration.MaskChange;
import dev.tidemark.internal.table.migration.StoredTable;
import dev.tidemark.internal.table.sql.Target;
import dev.tidemark.internal.table.state.Amendment;
import dev.tidemark.internal.table.state.Checkpoint;
import dev.tidemark.internal.table.state.Fingerprint;
import dev.tidemark.internal.table.state.State;
import dev.tidemark.internal.table.state.Totals;
import dev.tidemark.internal.table.tail.FreshRows;
import dev.tidemark.internal.table.tail.TailFolder;
import dev.tidemark.internal.table.tail.TailView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Removes all that is stored of some documents. One transaction does so for the table, its lists of keys and its backups. */
public record Eraser(ManagedTable table, Source source, Conversion conversion, WorkArea area, Events events) {
    /** They travel in the SQL, once for each table and in several spellings. */
    private static final int MOST_KEYS = 200;

    private static final int ATTEMPTS = 3;
    private static final long LEAST_BILLED = 10_000_000;

    private record Found(StoredTable table, String condition, long rows) {}

    public Erasure preview(List<String> keys) {
        Baseline found = table.read();
        return result(keys, search(checked(keys, found), found), false);
    }

    public Erasure erase(List<String> keys) {
        Baseline found = table.read();
        Map<String, Set<String>> spellings = checked(keys, found);
        table.warehouse().requireWritable(EnumSet.of(TableChange.REWRITE));
        FreshRows.refuse(table, found, "delete its newest rows");
        TailFolder tails = new TailFolder(table);
        tails.foldAll();
        for (int attempt = 1; ; attempt++) {
            List<Found> places = search(spellings, found);
            Erasure erasure = result(keys, places, true);
            try {
                area.discardAllBut(delete(found.state(), places, all(spellings)));
                // The follower is dismissed, so this drops what it has streamed since.
                tails.foldAll();
                tails.sweep();
                return erasure;
            } catch (TidemarkException e) {
                if (e.kind() != TidemarkException.Kind.SUPERSEDED || attempt == ATTEMPTS) {
                    throw e;
                }
                found = table.read();
            }
        }
    }

    /** @return each key in the spellings that a table may have it in, once it is known that the source has none */
    private Map<String, Set<String>> checked(List<String> keys, Baseline found) {
        if (keys.isEmpty() || keys.size() > MOST_KEYS || keys.stream().anyMatch(String::isBlank)) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "An erasure takes 1 to " + MOST_KEYS + " keys, and no empty one.",
                    "Give each key as the column _key has it.");
        }
        Map<String, Set<String>> spellings = Maps.toMap(keys, this::spellings);
        Set<String> wanted = all(spellings);
        Set<String> present = new HashSet<>();
        lookUp(keys).ifPresentOrElse(present::addAll, () -> {
            WholeSource whole = new WholeSource(table, source, conversion, found);
            whole.read(document -> Optional.of(whole.maker().row(document, 0).key())
                    .filter(wanted::contains)
                    .ifPresent(present::add));
        });
        List<String> kept = spellings.keySet().stream()
                .filter(key -> !Collections.disjoint(spellings.get(key), present))
                .toList();
        if (!kept.isEmpty()) {
            throw EraseCode.STILL_IN_SOURCE.needsFix(
                    "The source still has " + String.join(", ", kept)
                            + ", which a run would restore, so nothing was erased.",
                    "Delete " + (kept.size() == 1 ? "that document" : "those documents")
                            + " from the source first. Marking one as deleted is not enough.");
        }
        return spellings;
    }

    /** Empty where the whole source has to be read. */
    private Optional<Set<String>> lookUp(List<String> keys) {
        boolean names = table.export().key().isEmpty() && keys.stream().noneMatch(key -> key.matches(Remasker.HASH));
        return names ? source.existing(keys.stream().map(this::withoutRoot).collect(toSet())) : Optional.empty();
    }

    private Set<String> spellings(String given) {
        String key = withoutRoot(given);
        Set<String> spellings = Sets.newHashSet(given, key);
        if (table.export().key().isEmpty()) {
            spellings.add(root() + key);
        }
        Remasker hashing = new Remasker(conversion.masker(), new PathMatcher(List.of()));
        Optional.ofNullable(KeyChange.fromClear(table.export()).key(key, null, hashing::hash))
                .ifPresent(spellings::add);
        return spellings;
    }

    private List<Found> search(Map<String, Set<String>> spellings, Baseline found) {
        List<Found> places = new ArrayList<>();
        Set<String> unseen = new LinkedHashSet<>(spellings.keySet());
        for (StoredTable stored : Stream.concat(
                        StoredTable.own(table, found).stream(), StoredTable.backups(table).stream())
                .toList()) {
            Optional<String> condition = new ErasureSql(table, stored, all(spellings)).condition();
            if (condition.isEmpty() || new ErasureSql(table, stored, Set.of()).hasRowsWithoutKey()) {
                events.warn(
                        EraseCode.NOT_SEARCHED.warning(
                                stored.name()
                                        + " has rows that do not go by the export's key, so those cannot be searched. Delete from them by hand, or drop a backup that you do not need."));
            }
            boolean otherMasks = condition.isPresent() && hasKeysInOtherSpelling(stored, spellings.keySet());
            if (otherMasks) {
                events.warn(
                        EraseCode.NOT_SEARCHED.warning(
                                stored.name()
                                        + " has its keys under another hash key or other masks, so it was searched only for the keys as they were given. Give them as its column _key has them, or drop a backup that you do not need."));
            }
            if (condition.isPresent()) {
                List<String> keys = List.copyOf(spellings.keySet());
                List<Long> counts = count(
                        stored,
                        Stream.concat(
                                        keys.stream()
                                                .map(key -> new ErasureSql(
                                                                table, stored, requireNonNull(spellings.get(key)))
                                                        .condition()
                                                        .orElseThrow()),
                                        condition.stream())
                                .toList());
                IntStream.range(0, keys.size()).filter(i -> counts.get(i) > 0).forEach(i -> unseen.remove(keys.get(i)));
                long rows = counts.get(keys.size());
                // A count of none would say that the backup is clean.
                if (rows > 0 || !otherMasks || !stored.isBackup()) {
                    places.add(new Found(stored, condition.get(), rows));
                }
            }
        }
        if (!unseen.isEmpty()) {
            events.warn(EraseCode.KEY_NOT_STORED.warning(
                    "No table has a row of " + String.join(", ", unseen) + ". " + keyForm()));
        }
        return places;
    }

    /** Whether the table's keys cannot be made from those given. A clear key is always looked for as it is. */
    private boolean hasKeysInOtherSpelling(StoredTable stored, Set<String> given) {
        Fingerprint filledBy = stored.filledBy();
        if (filledBy == null) {
            return false;
        }
        Export export = table.export();
        Masks masks = Masks.of(export);
        Set<FieldPath> then =
                maskedInKey(masks.under(MaskChange.of(filledBy, export.fields()).old(), export.key()));
        Set<FieldPath> now = maskedInKey(masks);
        if (then.isEmpty()) {
            return !now.isEmpty()
                    && given.stream()
                            .flatMap(Splitter.on('/')::splitToStream)
                            .anyMatch(part -> part.matches(Remasker.HASH));
        }
        return !then.equals(now)
                || Fingerprint.of(export, conversion.masker().keyMark(), null, null)
                        .hasOtherHashKeyThan(filledBy);
    }

    /** {@link FieldPath#ID} stands for the name, where that is the key. */
    private Set<FieldPath> maskedInKey(Masks masks) {
        List<FieldPath> key = table.export().key();
        if (key.isEmpty()) {
            return masks.onName() == Masks.Mask.NONE ? Set.of() : Set.of(FieldPath.ID);
        }
        return key.stream().filter(field -> masks.on(field) != Masks.Mask.NONE).collect(toSet());
    }

    private List<Long> count(StoredTable stored, List<String> conditions) {
        Target target = stored.isBackup()
                ? stored.target()
                : new TailView(table).find().map(stored.target()::through).orElse(stored.target());
        String sql = IntStream.range(0, conditions.size())
                .mapToObj(i -> "COUNT(CASE WHEN " + conditions.get(i) + " THEN 1 END) AS key_" + i)
                .collect(joining(",\n", "SELECT ", "\nFROM " + target.from()));
        return table.warehouse().query(sql, 1).values().get(0).stream()
                .map(count -> (Long) requireNonNull(count))
                .toList();
    }

    /**
     * The table is searched even where no row was counted, since a flush may have come since.
     *
     * @return the state's run id afterwards
     */
    private String delete(State state, List<Found> places, Set<String> keys) {
        Dialect dialect = table.warehouse().dialect();
        List<String> statements = new ArrayList<>();
        places.stream()
                .filter(place -> place.rows > 0 || !place.table.isBackup())
                .forEach(place ->
                        statements.add("DELETE FROM " + place.table.target().from() + " AND " + place.condition));
        String list = keys.stream().map(dialect::text).collect(joining(", ", " WHERE _key IN (", ")"));
        table.keyLists().forEach(name -> statements.add("DELETE FROM " + dialect.table(name) + list));
        Fingerprint export = state.export();
        if (export == null) {
            if (!statements.isEmpty()) {
                table.warehouse().transact("tidemark_" + RunIds.next() + "_erase", statements);
            }
            // No work belongs to a state of this id, so all of it goes.
            return RunIds.next();
        }
        // No fewer than the documents, of which several can share a key.
        long ownRows = places.stream()
                .filter(place -> !place.table.isBackup())
                .mapToLong(Found::rows)
                .sum();
        // A quiet run may have noted what it spent while the source was checked. After any other, the fence fails.
        Checkpoint latest = table.state().read().checkpoint();
        return new FencedChange(table, state)
                .commit(new Amendment(export, state.columns(), without(latest, keys, ownRows), null, true), statements)
                .runId();
    }

    /** Deletes that are held back stay so, though they become fewer. */
    private Checkpoint without(Checkpoint checkpoint, Set<String> keys, long documents) {
        Totals totals = checkpoint.totals();
        return new Checkpoint(
                checkpoint.watermark(),
                without(checkpoint.position(), keys, documents),
                totals == null || totals.guarded() == 0
                        ? totals
                        : totals.leaving(totals.gone(), Math.max(1, totals.guarded() - keys.size())),
                checkpoint.verdict(),
                null);
    }

    /**
     * A source that is read in the order of its names has some of them in its position, as the edges of ranges. Any other
     * position is kept, since nothing else tells a search source's key segments, or how many rows are of expired indices.
     */
    private Position without(Position position, Set<String> keys, long documents) {
        Export export = table.export();
        boolean keysAreNames = export.key().isEmpty() && Masks.of(export).onName() == Masks.Mask.NONE;
        if (export.source().paths().isEmpty()) {
            return keysAreNames || documents == 0 ? position : position.withErased(documents);
        }
        // The parts are JSON, and a name in them can have a root before it.
        boolean named = keys.stream()
                .map(key -> Json.write(key).substring(1))
                .anyMatch(name -> position.parts().values().stream().anyMatch(part -> part.contains(name)));
        return named || !keysAreNames ? position.onlyBudgets() : position;
    }

    private Erasure result(List<String> keys, List<Found> places, boolean applied) {
        events.warn(Remains.of(table.warehouse()));
        long reads = source.billedReads();
        long bytes = !table.warehouse().bills()
                ? 0
                : places.stream()
                        .mapToLong(place -> 2 * LEAST_BILLED
                                + (place.rows > 0 ? place.table.info().bytes() : 0))
                        .sum();
        return new Erasure(
                table.export().name(),
                keys.stream().distinct().toList(),
                places.stream()
                        .map(place -> new Erasure.Table(place.table.name().toString(), place.rows))
                        .toList(),
                area.size(),
                new Cost(reads, bytes, new Estimates(table, source).dollars((double) reads, (double) bytes)),
                applied,
                events.warningDetails());
    }

    private String keyForm() {
        return table.export().key().isEmpty()
                ? "A key is a document's whole name, such as users/u1, or its index, a slash and its id."
                : "A key is the value of "
                        + table.export().key().stream().map(FieldPath::toString).collect(joining(", a slash and "))
                        + ".";
    }

    private String withoutRoot(String key) {
        return table.export().key().isEmpty() && key.startsWith(root()) ? key.substring(root().length()) : key;
    }

    private String root() {
        return table.export().source().paths().map(DocumentPaths::root).orElse("");
    }

    private static Set<String> all(Map<String, Set<String>> spellings) {
        return spellings.values().stream().flatMap(Set::stream).collect(Collectors.toCollection(TreeSet::new));
    }
}
