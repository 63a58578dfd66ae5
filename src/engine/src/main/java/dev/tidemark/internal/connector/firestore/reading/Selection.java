package dev.tidemark.internal.connector.firestore.reading;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.firestore.v1.StructuredQuery.Direction;
import com.google.firestore.v1.StructuredQuery.FieldFilter.Operator;
import com.google.firestore.v1.StructuredQuery.Filter;
import com.google.protobuf.ByteString;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.connector.firestore.FirestoreSettings;
import dev.tidemark.internal.connector.firestore.client.CollectionQuery;
import dev.tidemark.internal.connector.firestore.client.FirestoreChannel;
import dev.tidemark.internal.connector.firestore.client.Protos;
import dev.tidemark.internal.connector.firestore.client.Values;
import dev.tidemark.internal.document.Document;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Value;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The documents that an export names. Firestore has no wildcards, so a path with some is asked for as a collection
 * group, narrowed to the names under its fixed start; {@link #contains} then drops what else comes back. If the last
 * collection is a wildcard too, the query names no collection, as that of a recursive delete does.
 */
public final class Selection {
    private static final Pattern WILDCARD = Pattern.compile("\\{[^{}]+}");

    private final FirestoreSettings settings;
    private final String root;
    private final Values values;
    private final List<String> segments;
    private final List<Integer> wildcards;

    public Selection(FirestoreSettings settings) {
        this.settings = settings;
        root = FirestoreChannel.root(settings.server());
        values = new Values(root);
        segments = Splitter.on('/').splitToList(settings.path());
        wildcards = IntStream.range(0, segments.size())
                .filter(i -> !settings.group() && isWildcard(segments.get(i)))
                .boxed()
                .toList();
    }

    public static boolean isWildcard(String segment) {
        return WILDCARD.matcher(segment).matches();
    }

    public String root() {
        return root;
    }

    public Values values() {
        return values;
    }

    public String collectionId() {
        return segments.get(segments.size() - 1);
    }

    /** Whether the path ends in a wildcard, so that it takes collections of every id. */
    public boolean isAnyCollection() {
        return wildcards.contains(segments.size() - 1);
    }

    /** Whether the {@link #prefix} is a collection, and neither a document nor the root. */
    public boolean startsAtCollection() {
        return !settings.group() && (wildcards.isEmpty() || wildcards.get(0) % 2 == 1);
    }

    public boolean isFiltered() {
        return !settings.where().isEmpty();
    }

    public boolean isEmulated() {
        return settings.server().emulator() != null;
    }

    public boolean hasOneParent() {
        return !settings.group() && wildcards.isEmpty();
    }

    public boolean hasWildcards() {
        return !wildcards.isEmpty();
    }

    /** For messages. */
    public String label() {
        return (settings.group() ? "collection group " : "collection ") + settings.path();
    }

    /** What the name of every document that {@link #query} returns starts with, up to a slash. */
    public String prefix() {
        return settings.group() ? root : name(wildcards.isEmpty() ? segments.size() : wildcards.get(0));
    }

    /** By name, unless {@code where} has an inequality, whose field Firestore has to order by. */
    public CollectionQuery query() {
        Conditions conditions = new Conditions(root);
        settings.where().forEach(condition -> requireStored(condition.field(), "source.where"));
        return unfiltered()
                .where(settings.where().stream().map(conditions::filter).toList())
                .orderedBy(Conditions.ordered(settings.where()), Direction.ASCENDING);
    }

    public CollectionQuery unfiltered() {
        if (wildcards.isEmpty()) {
            return CollectionQuery.of(name(segments.size() - 1), collectionId(), settings.group());
        }
        CollectionQuery group = CollectionQuery.of(root, isAnyCollection() ? "" : collectionId(), true);
        if (prefix().equals(root)) {
            return group;
        }
        // Firestore filters and orders a collection group only at the root, so names confine it instead of a parent.
        // The id that follows another is that id and a zero character. A bound has to name a document.
        String least = startsAtCollection() ? "/" + Protos.LEAST_ID : "";
        return group.where(List.of(
                Protos.filter(
                        Protos.NAME,
                        startsAtCollection() ? Operator.GREATER_THAN_OR_EQUAL : Operator.GREATER_THAN,
                        Protos.reference(prefix() + least)),
                Protos.filter(Protos.NAME, Operator.LESS_THAN, Protos.reference(prefix() + "\0" + least))));
    }

    /** Ordered by the field first. */
    public CollectionQuery by(FieldPath field, List<Filter> range) {
        requireStored(field, "cursor.field");
        return query().where(range).orderedBy(List.of(field), Direction.ASCENDING);
    }

    /** Whether a document of this collection id lies on the path. */
    public boolean contains(String name) {
        if (settings.group()) {
            return true;
        } else if (wildcards.isEmpty()) {
            String collection = prefix();
            return name.startsWith(collection) && name.lastIndexOf('/') == collection.length();
        }
        return matches(Splitter.on('/').splitToList(values.path(name)));
    }

    /** Null when it is not on the path. Each wildcard becomes a field of its name, braces included. */
    @Nullable
    public Document document(ByteString encoded, Instant readAt) {
        Document document = values.document(encoded, readAt);
        if (wildcards.isEmpty()) {
            return document;
        }
        List<String> path = Splitter.on('/').splitToList(document.key());
        if (!matches(path)) {
            return null;
        }
        for (int wildcard : wildcards) {
            // A stored field of the same name moves aside, so that its value is not lost.
            Value moved = new Value.Text(path.get(wildcard));
            for (String name = segments.get(wildcard); moved != null; name += "_") {
                moved = document.fields().fields().put(name, moved);
            }
        }
        return document;
    }

    /** What is left of a document on the path once it is gone. */
    public Document absent(String name, Instant readAt) {
        Document named = requireNonNull(document(
                com.google.firestore.v1.Document.newBuilder()
                        .setName(name)
                        .build()
                        .toByteString(),
                readAt));
        return new Document(named.key(), named.id(), null, readAt, named.fields());
    }

    private boolean matches(List<String> path) {
        return path.size() == segments.size() + 1
                && IntStream.range(0, segments.size())
                        .allMatch(i -> wildcards.contains(i) || segments.get(i).equals(path.get(i)));
    }

    private void requireStored(FieldPath field, String setting) {
        if (isAnyCollection()) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    setting + " names " + field
                            + ", but Firestore selects by a field only among collections of one id.",
                    "Leave it out, or write the collection's id in place of " + collectionId() + ".");
        }
        if (wildcards.stream().anyMatch(i -> field.equals(FieldPath.of(segments.get(i))))) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    setting + " names " + field + ", which is a part of the path and no stored field.",
                    "Name a stored field. To export one parent's documents, write its id in place of the wildcard.");
        }
    }

    private String name(int length) {
        return length == 0 ? root : root + "/" + String.join("/", segments.subList(0, length));
    }
}
