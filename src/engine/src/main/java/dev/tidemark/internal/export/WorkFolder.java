package dev.tidemark.internal.export;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.spi.source.Batch;
import dev.tidemark.internal.spi.store.Store;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.spi.warehouse.Warehouse;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.support.Workers;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The objects of one plan in the store. */
public final class WorkFolder {
    static final String PLAN = "plan.json";
    private static final String MANIFEST = "manifest-";
    private static final String TABLE = "table-";

    private final Session session;
    private final Store store;
    private final String prefix;

    WorkFolder(Session session, String prefix) {
        this.session = session;
        this.store = session.store();
        this.prefix = prefix;
    }

    String name(String object) {
        return prefix + object;
    }

    void save(Plan plan) {
        store.putIfAbsent(name(PLAN), Json.write(plan));
    }

    Optional<Plan> plan() {
        return store.get(name(PLAN)).map(json -> parse(name(PLAN), json, Plan.class, Plan.FORMAT));
    }

    /** @return the manifest that counts: this one, or that of a run which staged the batch first */
    Manifest commit(Manifest manifest, Batch batch) {
        String snapshot = batch.group() == null
                ? ""
                : "-" + Words.digest(manifest.snapshot().id(), 12);
        String name = name(String.format(Locale.ROOT, "%s%05d%s.json", MANIFEST, manifest.batch(), snapshot));
        return parse(name, store.putIfAbsent(name, Json.write(manifest)), Manifest.class, Manifest.FORMAT);
    }

    /** Empty if a file that one of them names is gone, as a bucket's lifecycle rule can have it. */
    Optional<List<Manifest>> manifests() {
        List<String> names = store.list(prefix).stream()
                .filter(name -> name.startsWith(name(MANIFEST)))
                .sorted()
                .toList();
        List<Manifest> manifests = Workers.map(
                        "manifests",
                        8,
                        names,
                        name -> store.get(name).map(json -> parse(name, json, Manifest.class, Manifest.FORMAT)))
                .stream()
                .flatMap(Optional::stream)
                .toList();
        // Listed anew, as a listing need not show a file that was written while it ran.
        Set<String> present = new HashSet<>(store.list(prefix));
        return Optional.of(manifests)
                .filter(all ->
                        all.stream().flatMap(Manifest::everyFile).allMatch(file -> present.contains(file.name())));
    }

    /** Lets whoever removes the folder drop a staging table that its run left behind. */
    void note(TableName staging) {
        store.putIfAbsent(name(TABLE + staging.table()), staging.toString());
    }

    public void remove() {
        remove(session, store.list(prefix));
    }

    /** Plans go first, so that nobody resumes a folder that is half gone. */
    static void remove(Session session, List<String> names) {
        session.store()
                .delete(names.stream().filter(name -> name.endsWith("/" + PLAN)).toList());
        for (String name : names) {
            String object = name.substring(name.lastIndexOf('/') + 1);
            if (object.startsWith(TABLE + Warehouse.STAGING_PREFIX)) {
                session.warehouse().drop(session.warehouse().work(object.substring(TABLE.length())));
            }
        }
        session.store()
                .delete(names.stream()
                        .filter(name -> !name.endsWith("/" + PLAN))
                        .toList());
    }

    private <T> T parse(String name, String json, Class<T> type, int format) {
        try {
            JsonNode tree = Json.MAPPER.readTree(json);
            Json.requireFormat(tree.required("format").asLong(), format, "The staged work in " + store.locate(name));
            return Json.MAPPER.treeToValue(tree, type);
        } catch (IOException | IllegalArgumentException e) {
            throw TidemarkException.needsFix(
                    store.locate(name) + " is damaged.", "Run with --restart, which discards the staged work.", e);
        }
    }
}
