package dev.tidemark.exports;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.firestore.GeoPoint;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.secrets.Keychain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import org.apache.commons.io.FileUtils;

/** Whatever the rules, the export is refused or no value that they cover is in anything that Tidemark writes. */
class MaskingPropertiesTest {
    /** For each place in the documents, text that only its values hold. */
    private static final Map<String, String> MARKS = Map.of(
            "_id", "MARKid",
            "{uid}", "MARKuid",
            "number", "MARKnumber",
            "rank", "MARKrank",
            "audit.at", "2019-07-13",
            "audit.by", "MARKby",
            "cards.pan", "MARKpan",
            "flat.name", "MARKflat",
            "place.latitude", "12.345678");

    private static final Pattern BASE64 = Pattern.compile("(?:[A-Za-z0-9+/]{4}){4,}");

    record Settings(List<String> exclude, List<String> hash, String others, boolean filtered, boolean transformed) {
        boolean covers(String place) {
            return Stream.concat(exclude.stream(), hash.stream())
                            .map(rule -> Pattern.quote(rule.replace("`", "")).replace("*", "\\E[^.]+\\Q"))
                            .anyMatch(rule -> place.matches(rule + "(\\..*)?"))
                    || hash.contains(place.replaceAll("[{}]", ""));
        }
    }

    @Provide
    Arbitrary<Settings> settings() {
        Arbitrary<String> rules = Arbitraries.of(
                "*",
                "*.*",
                "*.at",
                "_id",
                "{uid}",
                "uid",
                "number",
                "rank",
                "audit",
                "audit.*",
                "audit.by",
                "`audit.by`",
                "cards.pan",
                "flat",
                "`flat.name`",
                "place.latitude");
        return Combinators.combine(
                        rules.list().ofMaxSize(2),
                        rules.list().ofMaxSize(2),
                        Arbitraries.of(
                                "",
                                "cursor: audit.at",
                                "key: number",
                                "key: [uid, _id]",
                                "key: audit\ncursor: audit.at",
                                "key: flat.name",
                                "firebase"),
                        Arbitraries.of(false, true),
                        Arbitraries.of(false, true))
                .as(Settings::new)
                .filter(settings -> MARKS.keySet().stream().anyMatch(settings::covers));
    }

    @Property(seed = "20261231", tries = 20, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void noMaskedValueIsWritten(@ForAll("settings") Settings settings) throws Exception {
        Path folder = Files.createTempDirectory("tidemark-test");
        List<Object> written = new ArrayList<>();
        try (Rig rig = new Rig(Rig.Into.DUCKDB, folder);
                FunctionServer function = new FunctionServer()) {
            prepare(rig, settings, function);
            Statistics.collect(export(rig, written));
            written.add(function.requests);
            written.add(rig.events);
            written.addAll(contents(folder.resolve("home")));
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
        String text = withBase64Decoded(written.toString());
        assertThat(MARKS.keySet())
                .filteredOn(settings::covers)
                .as("places whose masked values show")
                .noneMatch(place -> text.contains(MARKS.get(place)));
        Statistics.coverage(coverage -> {
            coverage.check(true).percentage(share -> share > 40);
            coverage.check(false).count(count -> count > 0);
        });
    }

    private static void prepare(Rig rig, Settings settings, FunctionServer function) {
        rig.firestore("users/{uid}/orders");
        for (int n = 0; n < 6; n++) {
            Map<String, Object> fields = new HashMap<>(Map.of(
                    "rank",
                    "MARKrank" + n,
                    "audit",
                    Map.of("at", "2019-07-13T10:00:0" + n + "Z", "by", "MARKby" + n),
                    "cards",
                    n == 4 ? Map.of("pan", "MARKpan") : List.of(Map.of("pan", "MARKpan", "kind", n)),
                    "flat.name",
                    "MARKflat" + n,
                    "place",
                    new GeoPoint(12.345678, n)));
            if (n != 5) {
                fields.put("number", "MARKnumber" + n);
            }
            rig.set("users/MARKuid" + n % 2 + "/orders/MARKid" + n, fields);
        }
        if (settings.filtered) {
            rig.source = rig.source.replaceFirst("}$", ", where: [rank, '>', A]}");
        }
        boolean firebase = settings.others.equals("firebase");
        rig.destination = firebase ? "layout: firebase\npathParams: true" : "";
        rig.settings = (firebase ? "" : settings.others) + "\nbatch: {documents: 3}"
                + (settings.transformed ? "\ntransform: '" + function.url() + "'" : "")
                + "\nfields: {exclude: " + list(settings.exclude) + ", hash: " + list(settings.hash)
                + ", hashKey: '${env:HASH_KEY}'}";
    }

    /** @return whether the documents reached the table */
    private static boolean export(Rig rig, List<Object> written) throws Exception {
        String source = rig.source;
        Operations operations = Workbench.open(
                        Map.of("TIDEMARK_HOME", rig.folder.resolve("home").toString(), "HASH_KEY", Rig.HASH_KEY),
                        Keychain.none())
                .operations();
        try {
            written.add(operations.preview(ExportRef.of(rig.file()), RunOptions.DEFAULT));
        } catch (TidemarkException refusal) {
            assertThat(refusal.kind()).as("%s", refusal).isEqualTo(TidemarkException.Kind.NEEDS_FIX);
            written.add(refusal);
            return false;
        }
        written.add(operations.run(ExportRef.of(rig.file()), RunOptions.DEFAULT.withStageOnly(true), rig.events::add));
        written.add(rig.staged());
        RunSummary run = Rig.succeeded(operations.run(ExportRef.of(rig.file()), RunOptions.DEFAULT, rig.events::add));
        assertThat(run.published()).isPositive();
        written.add(run);
        rig.firestore("users/{uid}/orders")
                .document("users/MARKuid1/orders/MARKid1")
                .delete()
                .get();
        rig.source = source;
        written.add(Rig.succeeded(operations.run(ExportRef.of(rig.file()), RunOptions.DEFAULT, rig.events::add)));
        rig.tables().forEach(table -> written.add(rig.rows("SELECT * FROM " + table)));
        return true;
    }

    private static String list(List<String> rules) {
        return rules.stream().map(rule -> "'" + rule + "'").collect(joining(", ", "[", "]"));
    }

    private static List<String> contents(Path folder) throws IOException {
        List<String> contents = new ArrayList<>();
        if (Files.exists(folder)) {
            for (var file : FileUtils.listFiles(folder.toFile(), null, true)) {
                contents.add(Files.readString(file.toPath(), ISO_8859_1));
            }
        }
        return contents;
    }

    /** Plans hold the edges of Firestore's batches in base64. */
    private static String withBase64Decoded(String text) {
        return text
                + BASE64.matcher(text)
                        .results()
                        .map(match -> new String(Base64.getDecoder().decode(match.group()), ISO_8859_1))
                        .collect(joining(" "));
    }
}
