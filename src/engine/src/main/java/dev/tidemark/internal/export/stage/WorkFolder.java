package dev.tidemark.internal.export.stage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.internal.export.plan.FormatOnePlans;
import dev.tidemark.internal.export.plan.Plan;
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
import java.util.UUID;

/** The objects of one plan in the store. */
public final class WorkFolder {
    public static final String PLAN = "plan.json";
    private static final String MANIFEST = "manifest-";
    private static final String TABLE = "table-";

    private final Warehouse warehouse;
    private final Store store;
    private final String prefix;
    private final long fileBytes;

    public WorkFolder(Store store, Warehouse warehouse, String prefix, long fileBytes) {
        this.store = store;
        this.warehouse = warehouse;
        this.prefix = prefix;
        this.fileBytes = fileBytes;
    }

    public Store store() {
        return store;
    }

    /** @param kind starts the files' names, which are fresh, so that two readers of one batch never meet */
    public RollingFiles files(String kind, int batch) {
        return new RollingFiles(
                store,
                name(String.format(
                        Locale.ROOT,
                        "%s-%05d-%s-",
                        kind,
                        batch,
                        UUID.randomUUID().toString().substring(0, 13))),
                batch,
                fileBytes);
    }

    public String name(String object) {
        return prefix + object;
    }

    public void save(Plan plan) {
        store.putIfAbsent(name(PLAN), Json.write(plan));
    }

    public Optional<Plan> plan() {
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
    public void note(TableName staging) {
        store.putIfAbsent(name(TABLE + staging.table()), staging.toString());
    }

    public void remove() {
        remove(store.list(prefix));
    }

    /** Plans go first, so that nobody resumes a folder that is half gone. */
    void remove(List<String> names) {
        store.delete(names.stream().filter(name -> name.endsWith("/" + PLAN)).toList());
        for (String name : names) {
            String object = name.substring(name.lastIndexOf('/') + 1);
            if (object.startsWith(TABLE + Warehouse.STAGING_PREFIX)) {
                warehouse.drop(warehouse.work(object.substring(TABLE.length())));
            }
        }
        store.delete(names.stream().filter(name -> !name.endsWith("/" + PLAN)).toList());
    }

    private <T> T parse(String name, String json, Class<T> type, int format) {
        try {
            JsonNode tree = Json.MAPPER.readTree(json);
            Json.requireFormat(tree.required("format").asLong(), format, "The staged work in " + store.locate(name));
            if (type == Plan.class && tree.required("format").asLong() == 1) {
                FormatOnePlans.migrate((ObjectNode) tree);
            }
            return Json.MAPPER.treeToValue(tree, type);
        } catch (IOException | IllegalArgumentException e) {
            throw CommonCode.STAGING_DAMAGED
                    .needsFix(
                            store.locate(name) + " is damaged.", "Restart the run, which discards the staged work.", e)
                    .offering(Remedy.RESTART);
        }
    }
}
