package dev.tidemark.workbench.demo;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.support.Json;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.yaml.SettingsFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.io.file.PathUtils;

/** A made-up shop as JSON Lines, with exports into DuckDB. All of it is under the home, and needs no account. */
public final class Demo {
    /** The view that has a row for each item of an order. */
    public static final String CHILD_VIEW = "orders_items";

    private static final List<String> COLLECTIONS = List.of("orders", "customers", "products");

    /** Documents that {@link #change()} touched, in all collections. */
    public record Changes(int added, int edited, int deleted) {
        public int total() {
            return added + edited + deleted;
        }
    }

    private final Home home;
    private final Path folder;

    public Demo(Home home) {
        this.home = home;
        this.folder = home.folder().resolve("demo");
    }

    /** The export files, whether or not they exist. The first is that of the orders, and the last that of the products. Touches nothing. */
    public List<ExportRef> exports() {
        return COLLECTIONS.stream().map(this::export).map(ExportRef::of).toList();
    }

    /**
     * Keeps a shop that is there, with its tables, and brings back export files that were deleted.
     *
     * @return {@link #exports()}
     */
    public List<ExportRef> open() {
        try {
            return hasData() ? writeMissingExports() : create();
        } catch (IOException e) {
            throw SettingsFiles.unwritable(folder, e);
        }
    }

    /**
     * Starts afresh, with new documents and no tables. Export files that the user has edited stay as they are.
     *
     * @return {@link #exports()}
     */
    public List<ExportRef> create() {
        try {
            if (Files.exists(folder)) {
                PathUtils.deleteDirectory(folder);
            }
            write(Shop.open(now()));
            return writeMissingExports();
        } catch (IOException e) {
            throw SettingsFiles.unwritable(folder, e);
        }
    }

    /** Lets the shop do some business, so that the next runs have something to move. */
    public Changes change() {
        if (!hasData()) {
            create();
        }
        try {
            Shop shop = new Shop(read("orders"), read("customers"), read("products"));
            Changes changes = shop.trade(now());
            write(shop);
            return changes;
        } catch (IOException e) {
            throw SettingsFiles.unwritable(folder, e);
        }
    }

    private boolean hasData() {
        return COLLECTIONS.stream().map(this::data).allMatch(Files::exists);
    }

    private List<ExportRef> writeMissingExports() throws IOException {
        for (String name : COLLECTIONS) {
            SettingsFiles.create(
                    export(name),
                    Resources.toString(requireNonNull(Demo.class.getResource(name + ".yaml")), StandardCharsets.UTF_8));
        }
        return exports();
    }

    private void write(Shop shop) {
        write("orders", shop.orders());
        write("customers", shop.customers());
        write("products", shop.products());
    }

    private void write(String name, List<ObjectNode> documents) {
        SettingsFiles.replace(
                data(name), documents.stream().map(Json::write).collect(Collectors.joining("\n", "", "\n")));
    }

    private List<ObjectNode> read(String name) throws IOException {
        return Json.MAPPER
                .readerFor(ObjectNode.class)
                .<ObjectNode>readValues(Files.readAllBytes(data(name)))
                .readAll(new ArrayList<>());
    }

    private Path data(String name) {
        return folder.resolve(name + ".jsonl");
    }

    private Path export(String name) {
        return home.exports().resolve("demo-" + name + ".yaml");
    }

    private static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }
}
