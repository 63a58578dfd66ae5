package dev.tidemark.internal.export.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.tidemark.api.Migration;
import dev.tidemark.api.Migration.Kind;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.export.convert.Conversion;
import dev.tidemark.internal.schema.Masker;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import dev.tidemark.internal.table.TableRules;
import dev.tidemark.internal.table.migration.MaskChange;
import dev.tidemark.internal.table.migration.MigrationCode;
import dev.tidemark.internal.table.migration.ReloadLoss;
import dev.tidemark.internal.table.migration.StoredTable;
import dev.tidemark.internal.table.migration.TablePlan;
import dev.tidemark.internal.table.migration.TablePlanner;
import dev.tidemark.internal.table.state.Fingerprint;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Holds a table and its backups against the export's {@code fields} settings. It writes nothing. */
public final class MigrationPlanner {
    private static final int SAMPLE = 200;

    private final ManagedTable table;
    private final Export export;
    private final Masker masker;
    private final boolean contentVersions;
    private final Baseline found;
    private final WholeSource source;
    private final Supplier<List<Document>> sample;

    public MigrationPlanner(ManagedTable table, Source source, Conversion conversion, Baseline found) {
        this.table = table;
        this.export = table.export();
        this.masker = conversion.masker();
        this.contentVersions = !source.traits().ownVersions();
        this.found = found;
        this.source = new WholeSource(table, source, conversion, found);
        this.sample = Suppliers.memoize(() -> this.source.survey(SAMPLE).sample());
    }

    public WholeSource source() {
        return source;
    }

    /** Lets an operation go on under other {@code fields} settings only if these leave every stored value and version as it is. */
    void requireNoNeed() {
        Fingerprint filledBy = found.filledBy();
        if (filledBy == null) {
            return;
        }
        refuseOtherChanges(filledBy);
        if (stated().masking().equals(filledBy.masking()) && !changesColumns()) {
            return;
        }
        // An excluded column that is empty may stay, but hashes need a column of text.
        List<String> needed = plan().steps().stream()
                .filter(step -> step.kind() != Kind.TAKE_IN && (step.kind() != Kind.EXCLUDE || step.rows() > 0))
                .map(Migration.Step::description)
                .toList();
        if (!needed.isEmpty()) {
            throw MigrationCode.NEEDS_MIGRATION
                    .needsFix(
                            "The settings under fields have changed since " + table.name()
                                    + " was filled, which takes these steps: " + String.join(" ", needed),
                            "Migrate the table, which keeps every row, or undo the change.")
                    .offering(Remedy.MIGRATE);
        }
    }

    private boolean changesColumns() {
        return !(export.fields().rename().isEmpty() && export.fields().types().isEmpty())
                && new TablePlanner(table, StoredTable.own(table, found).orElseThrow()).changesColumns();
    }

    /** What a reload is to do to the table that it moves aside, and to earlier backups. */
    Optional<Warning> reloadWarning() {
        if (!MaskChange.masksAnything(export.fields())) {
            return Optional.empty();
        }
        MigrationPlan plan =
                of(Stream.concat(StoredTable.own(table, found).map(StoredTable::asBackup).stream(), backups()));
        return Optional.of(plan.removals())
                .filter(removals -> !removals.isEmpty())
                .map(removals -> MigrationCode.BACKUPS_MASKED.warning(
                        "No backup keeps a masked value, so the reload takes these steps too, which cannot be undone: "
                                + removals));
    }

    public MigrationPlan planBackups() {
        return of(backups());
    }

    public MigrationPlan plan() {
        StoredTable own = StoredTable.own(table, found)
                .filter(stored -> stored.filledBy() != null)
                .orElse(null);
        if (own == null) {
            return planBackups();
        }
        refuseOtherChanges(requireNonNull(own.filledBy()));
        TablePlan main = new TablePlanner(table, own).plan();
        refuseBeyondReach(main);
        List<Migration.Step> steps = new ArrayList<>(main.steps());
        List<Warning> warnings = new ArrayList<>();
        FieldRules lifted = main.masks().lifted();
        if (MaskChange.masksAnything(lifted)) {
            sample.get().forEach(unmasking(main.masks()));
            steps.add(step(Kind.UNMASK, "Read the source, to make sure that no document has " + words(lifted) + "."));
        }
        if (contentVersions && (main.removesValues() || masksEmptyFields(main))) {
            if (main.masks().old().hash().isEmpty() || !export.fields().hash().isEmpty()) {
                steps.add(step(
                        Kind.CARRY_VERSIONS,
                        "Read the source, to give each document's row the version that it has under the new masks."));
            } else {
                warnings.add(
                        MigrationCode.VERSIONS_NOT_CARRIED.warning(
                                "Versions were made from hashed values, and the export no longer hashes any. So each document gets one more row when it is next read."));
            }
        }
        boolean rebuilt = steps.stream().anyMatch(step -> step.kind() != Kind.UNMASK);
        MigrationPlan backups = planBackups();
        steps.addAll(backups.steps());
        if (export.transform() != null && main.removesValues()) {
            warnings.add(
                    MigrationCode.COPIES_REMAIN.warning(
                            "The transform saw these values in the clear. What it made of them in other fields stays in the table."));
        }
        return new MigrationPlan(
                Stream.concat(Stream.of(main).filter(plan -> rebuilt), backups.tables().stream())
                        .toList(),
                steps,
                warnings);
    }

    /** Refuses a document with a value that the table's rows lack, or hold only as a hash. */
    public Consumer<Document> unmasking(MaskChange masks) {
        FieldRules lifted = masks.lifted();
        Masker old = masker.under(lifted);
        return document -> {
            Value.Struct shown = masker.apply(document.fields());
            if (!old.apply(shown).equals(shown)) {
                throw ReloadLoss.refusal(
                        table,
                        found,
                        List.of("the masking no longer covers " + words(lifted)
                                + ", which documents have and the rows do not"));
            }
        };
    }

    public Fingerprint stated() {
        CursorSettings cursor = export.cursor();
        return Fingerprint.of(export, masker.keyMark(), cursor == null ? null : cursor.kind(), null);
    }

    private void refuseOtherChanges(Fingerprint filledBy) {
        TableRules.refuseOtherHashKey(table.name(), stated(), found.state());
        List<String> changes = new ArrayList<>(stated().changesSince(filledBy));
        if (!TablePlanner.hasMasksAsStated(export, filledBy)) {
            changes.add("the masking is now applied to _key and _id too");
        }
        if (!changes.isEmpty()) {
            throw ReloadLoss.refusal(table, found, changes);
        }
    }

    private void refuseBeyondReach(TablePlan plan) {
        List<String> obstacles = plan.obstacles();
        if (!obstacles.isEmpty()) {
            throw ReloadLoss.refusal(table, found, obstacles);
        }
    }

    /** A field that is null or empty is stored nowhere, and still counts in a content hash. */
    private boolean masksEmptyFields(TablePlan plan) {
        Masker added = masker.under(plan.added());
        return MaskChange.masksAnything(plan.added())
                && sample.get().stream().map(Document::fields).anyMatch(fields -> {
                    Value.Struct masked = added.apply(fields);
                    return !masked.equals(fields) && withoutEmpty(masked).equals(withoutEmpty(fields));
                });
    }

    private static Value withoutEmpty(Value value) {
        if (value instanceof Value.Struct struct) {
            return new Value.Struct(Maps.transformValues(
                    Maps.filterValues(struct.fields(), field -> !field.isEmpty()), MigrationPlanner::withoutEmpty));
        }
        return value instanceof Value.Array array
                ? new Value.Array(array.items().stream()
                        .map(MigrationPlanner::withoutEmpty)
                        .toList())
                : value;
    }

    private Stream<StoredTable> backups() {
        return MaskChange.masksAnything(export.fields()) ? StoredTable.backups(table).stream() : Stream.empty();
    }

    private MigrationPlan of(Stream<StoredTable> backups) {
        List<TablePlan> plans = backups.map(backup -> new TablePlanner(table, backup).plan())
                .filter(TablePlan::removesValues)
                .toList();
        return new MigrationPlan(
                plans, plans.stream().flatMap(plan -> plan.steps().stream()).toList(), List.of());
    }

    private Migration.Step step(Kind kind, String description) {
        return new Migration.Step(kind, table.name().toString(), "", 0, description);
    }

    private static String words(FieldRules lifted) {
        return Stream.concat(
                        lifted.exclude().stream().map(FieldPath::toString),
                        Stream.of("what fields.include left out")
                                .filter(words -> !lifted.include().isEmpty()))
                .collect(joining(" or "));
    }
}
