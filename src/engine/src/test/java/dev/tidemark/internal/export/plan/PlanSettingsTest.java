package dev.tidemark.internal.export.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.schema.Masker;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.CursorSettings;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.FieldRules;
import dev.tidemark.internal.table.state.Fingerprint;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * No setting can be added and forgotten: each component of an export's records has to be named here, with a file that
 * changes it. The test then shows that staged work, and where needed the table, is not mixed across that change.
 */
class PlanSettingsTest {
    private static final String BASE = """
            source: {type: file, path: data.jsonl}
            key: id
            cursor: {field: at}
            fields: {hash: [email], hashKey: '${env:A}'}
            destination: {type: duckdb, path: shop.duckdb, table: orders}
            """;

    private enum Reach {
        /** The rows that a table has would mean something else. */
        TABLE,
        /** The table's rows may have to be migrated. */
        MASKS,
        /** Staged rows would mean something else, and the table's need not change. */
        PLAN
    }

    private record Case(String component, Reach reach, String from, String to) {}

    private static final List<Case> CASES = List.of(
            new Case(
                    "source",
                    Reach.TABLE,
                    "{type: file, path: data.jsonl}",
                    "{type: firestore, project: demo-shop, collection: orders}"),
            new Case("key", Reach.TABLE, "key: id", "key: number"),
            new Case("cursor.field", Reach.TABLE, "field: at", "field: changed"),
            new Case("cursor.kind", Reach.PLAN, "field: at", "field: at, kind: iso"),
            new Case("cursor.lookback", Reach.PLAN, "field: at", "field: at, lookback: 1h"),
            new Case("cursor.sql", Reach.PLAN, "field: at", "field: at, sql: SELECT 1"),
            new Case("cursor.start", Reach.PLAN, "field: at", "field: at, start: 2026-01-01"),
            new Case("deleted", Reach.TABLE, "key: id", "key: id\ndeleted: {field: gone, equals: true}"),
            new Case("deletes", Reach.PLAN, "key: id", "key: id\ndeletes: ignore"),
            new Case("batch", Reach.PLAN, "key: id", "key: id\nbatch: {documents: 5}"),
            new Case("transform", Reach.TABLE, "key: id", "key: id\ntransform: https://functions.example/clean"),
            new Case("destination", Reach.TABLE, "table: orders", "table: orders, mode: merge"),
            new Case("fields.include", Reach.MASKS, "fields: {", "fields: {include: [id, at, email], "),
            new Case("fields.exclude", Reach.MASKS, "fields: {", "fields: {exclude: [card], "),
            new Case("fields.hash", Reach.MASKS, "[email]", "[email, phone]"),
            new Case("fields.hashKey", Reach.TABLE, "env:A", "env:B"),
            new Case("fields.rename", Reach.PLAN, "fields: {", "fields: {rename: {a: b}, "),
            new Case("fields.types", Reach.PLAN, "fields: {", "fields: {types: {a: JSON}, "),
            new Case("fields.newFields", Reach.PLAN, "fields: {", "fields: {new: extra, "),
            new Case(
                    "firebase",
                    Reach.TABLE,
                    BASE,
                    "source: {type: firestore, project: demo-shop, collection: orders}\n"
                            + "destination: {type: duckdb, path: shop.duckdb, table: orders, layout: firebase}"));

    @TempDir
    Path folder;

    static List<Case> cases() {
        return CASES;
    }

    @Test
    void everySettingIsAccountedFor() {
        Stream<String> components = Stream.of(Export.class.getRecordComponents())
                .flatMap(component ->
                        Set.of(FieldRules.class, CursorSettings.class).contains(component.getType())
                                ? Stream.of(component.getType().getRecordComponents())
                                        .map(inner -> component.getName() + "." + inner.getName())
                                : Stream.of(component).map(RecordComponent::getName));

        assertThat(components)
                .as(
                        "A new setting goes into Fingerprint or PlanSettings.digest with a case here, or into PlanSettings.INDIFFERENT")
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(CASES.stream().map(Case::component), PlanSettings.INDIFFERENT.stream())
                                .toList());
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aChangeIsNoticed(Case change) throws IOException {
        PlanSettings before = read(BASE);
        PlanSettings after = read(BASE.replace(change.from, change.to));
        Fingerprint old = Fingerprint.of(before.export(), before.keyMark(), null, null);
        Fingerprint now = Fingerprint.of(after.export(), after.keyMark(), null, null);

        assertThat(after.digest()).isNotEqualTo(before.digest());
        Reach lesser = now.masking().equals(old.masking()) ? Reach.PLAN : Reach.MASKS;
        assertThat(now.changesSince(old).isEmpty() && !now.hasOtherDeletedRuleThan(old) ? lesser : Reach.TABLE)
                .isEqualTo(change.reach);
    }

    private PlanSettings read(String text) throws IOException {
        Map<String, String> environment =
                Map.of("TIDEMARK_HOME", folder.toString(), "A", "one key", "B", "another key");
        Export export = new ExportReader(Home.find(environment), environment)
                .read(Files.writeString(folder.resolve("orders.yaml"), text));
        return new PlanSettings(
                export, new Masker(export.fields(), new Secrets(environment, name -> Optional.empty())).keyMark());
    }
}
