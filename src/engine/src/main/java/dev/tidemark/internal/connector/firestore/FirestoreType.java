package dev.tidemark.internal.connector.firestore;

import dev.tidemark.internal.connector.firestore.FirestoreSettings.WithoutCursor;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Addresses;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.key.GoogleKeys;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.spi.CatalogType;
import dev.tidemark.internal.spi.source.Catalog;
import dev.tidemark.internal.spi.source.Source;
import dev.tidemark.internal.support.Retries;
import java.util.List;
import java.util.Optional;

/** {@code type: firestore}. */
public final class FirestoreType implements CatalogType<FirestoreSettings> {
    private static final Key<String> PROJECT = Key.of("project", GoogleKeys.PROJECT_ID, "The project's id.")
            .shown(Input.connection("Project")
                    .hint("The id of the Google Cloud project.")
                    .needed("Write the project's id, such as shop-prod."));
    private static final Key<String> DATABASE = Key.of(
                    "database", Syntax.text(FirestoreNames::database), "The database's id.")
            .orElse("(default)")
            .shown(Input.connection("Database"));
    private static final Key<String> COLLECTION = Key.of(
                    "collection",
                    Syntax.text(FirestoreNames::collection),
                    "A path such as orders or shops/{shop}/orders. Each wildcard becomes a column.")
            .shown(Input.export("Collection")
                    .prompt("orders, or shops/{shop}/orders")
                    .whileSet());
    private static final Key<List<String>> COLLECTIONS = Key.of(
                    "collections",
                    Syntax.text(CollectionPattern::checked)
                            .list()
                            .unless(List::isEmpty, "is empty.", "Name some collections, or write \"**\" for all."),
                    "Paths, each for a table of its own. * is every top-level collection, and ** also their subcollections.")
            .shown(Input.export("Collections")
                    .hint("** is all of them, with their subcollections.")
                    .wide());
    private static final Key<String> GROUP = Key.of(
                    "collectionGroup",
                    Syntax.text(FirestoreNames::collectionId),
                    "Every collection with this id, at any depth.")
            .shown(Input.export("Collection group").whileSet());
    private static final Key<List<FirestoreSettings.Condition>> WHERE = Key.of(
                    "where",
                    Syntax.of(WhereReader::read, "array", "object", "string"),
                    "Conditions such as status == paid and total > 100, a list of those such as [status, \"==\", paid], or a map of fields to the values that they must equal.")
            .shown(Input.export("Filter")
                    .prompt("status == paid and total > 100")
                    .wide());
    private static final Key<Long> AUDIT = Key.of(
                    "audit",
                    Syntax.count(0, Long.MAX_VALUE),
                    "Reads a day for finding edits that leave the cursor alone. Left out: 20,000, or a thirtieth of the collection if that is more.")
            .shown(Input.export("Audit reads a day")
                    .hint("Finds edits that leave the cursor alone. 0 switches it off.")
                    .prompt("Automatic"));
    private static final Key<WithoutCursor> WITHOUT_CURSOR = Key.of(
                    "withoutCursor",
                    Syntax.choice(List.of(WithoutCursor.values())),
                    "Whether the runs of an export without a cursor read every document, or rely on counts and the audit. Left out: a member counts, and a single export scans while that is cheap.")
            .shown(Input.export("Without a cursor")
                    .hint("Counting costs far less, but edits wait for the audit.")
                    .prompt("Automatic")
                    .choices("Read everything in each run", "Count, and audit in turns")
                    .onlyFor(Export.class, export -> export.cursor() == null));
    private static final Key<String> EMULATOR = Key.of(
                    "emulator", Syntax.text(Addresses::hostAndPort), "host:port of an emulator.")
            .shown(Input.connection("Emulator").prompt("host:port, for a local server only"));

    @Override
    public String name() {
        return "firestore";
    }

    @Override
    public String label() {
        return "Firestore";
    }

    @Override
    public Keys keys() {
        return Keys.of(
                PROJECT, DATABASE, COLLECTION, GROUP, WHERE, AUDIT, WITHOUT_CURSOR, GoogleKeys.CREDENTIALS, EMULATOR);
    }

    @Override
    public Class<FirestoreSettings> settingsClass() {
        return FirestoreSettings.class;
    }

    @Override
    public FirestoreSettings read(Section source) {
        FirestoreSettings.Server server = server(source);
        source.exactlyOne(COLLECTION, GROUP);
        boolean group = source.has(GROUP);
        return new FirestoreSettings(
                server,
                source.get(group ? GROUP : COLLECTION),
                group,
                source.find(WHERE).orElse(List.of()),
                source.orNull(AUDIT),
                source.has(WITHOUT_CURSOR) ? source.get(WITHOUT_CURSOR) : null);
    }

    /** One stream is slow, and the service scales. */
    @Override
    public int readers() {
        return 8;
    }

    @Override
    public Source open(FirestoreSettings settings, Export export, Secrets secrets, Retries retries) {
        return new FirestoreSource(settings, secrets, retries);
    }

    @Override
    public Optional<Key<?>> filterKey() {
        return Optional.of(WHERE);
    }

    @Override
    public Key<?> entryKey() {
        return COLLECTION;
    }

    @Override
    public Key<List<String>> membersKey() {
        return COLLECTIONS;
    }

    /** Nobody has weighed what reading this collection in every run would cost. */
    @Override
    public Section member(Section source, String name) {
        Section member = source.with(COLLECTION, name);
        return source.has(WITHOUT_CURSOR) ? member : member.with(WITHOUT_CURSOR, "count");
    }

    @Override
    public boolean needsSearch(String pattern) {
        return CollectionPattern.of(pattern).needsSearch();
    }

    @Override
    public boolean matches(String pattern, String name) {
        return CollectionPattern.of(pattern).matches(CollectionPattern.split(name));
    }

    @Override
    public boolean covers(String pattern, String name) {
        return CollectionPattern.of(pattern).covers(CollectionPattern.split(name));
    }

    @Override
    public String entriesLabel() {
        return "Collections";
    }

    @Override
    public boolean hasChildren() {
        return true;
    }

    @Override
    public Catalog catalog(Section connection, Secrets secrets, Retries retries) {
        return new FirestoreCatalog(server(connection), secrets, retries);
    }

    @Override
    public Source entry(Section source, Secrets secrets, Retries retries) {
        return new FirestoreSource(read(source), secrets, retries);
    }

    private static FirestoreSettings.Server server(Section source) {
        String emulator = source.find(EMULATOR).orElse(source.environment("FIRESTORE_EMULATOR_HOST"));
        return new FirestoreSettings.Server(
                source.get(PROJECT),
                source.get(DATABASE),
                GoogleKeys.login(source),
                emulator.isBlank()
                        ? null
                        : emulator.replaceFirst("^http://", "").replaceFirst("/$", ""));
    }
}
