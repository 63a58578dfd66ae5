package dev.tidemark.testkit.firestore;

import static java.util.stream.Collectors.toSet;

import com.google.firestore.admin.v1.Database.DatabaseEdition;
import com.google.firestore.admin.v1.Index;
import com.google.firestore.admin.v1.Index.IndexField;
import com.google.firestore.admin.v1.RealtimeUpdatesMode;
import com.google.firestore.v1.StructuredQuery.Direction;
import io.grpc.Status;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What an administrator has set up for the databases of a project: the edition, its indexes and TTL policies. */
public final class Administration {
    private static final Pattern COMMAND =
            Pattern.compile("indexes composite create .*--collection-group=(\\S+) --query-scope=(\\S+)");
    private static final Pattern FIELD = Pattern.compile("--field-config=field-path=([^,]+),order=(\\w+)");

    private record Declared(String collection, Index index) {}

    private final List<Declared> indexes = new CopyOnWriteArrayList<>();
    private final Map<String, String> ttlFields = new ConcurrentHashMap<>();
    private volatile boolean enterprise;
    private volatile boolean realtime = true;
    private volatile boolean denied;

    Administration() {}

    /**
     * The Enterprise edition has no index until one is created. It answers a query that no index serves by scanning the
     * collection, and bills that. Each document scanned counts as a read here, though the service bills by size.
     */
    public void useEnterprise() {
        enterprise = true;
    }

    public void disableRealtimeUpdates() {
        realtime = false;
    }

    /** As for an account that may read documents and nothing else. */
    public void deny() {
        denied = true;
    }

    public void setTtlPolicy(String collection, String field) {
        ttlFields.put(collection, field);
    }

    /** Does what the gcloud command in this message would do. */
    public void createIndex(String messageWithCommand) {
        Matcher command = COMMAND.matcher(messageWithCommand);
        if (!command.find()) {
            throw new IllegalArgumentException("No command that creates an index in: " + messageWithCommand);
        }
        Index.Builder index = Index.newBuilder()
                .setState(Index.State.READY)
                .setQueryScope(Index.QueryScope.valueOf(constant(command.group(2))));
        FIELD.matcher(messageWithCommand)
                .results()
                .forEach(field -> index.addFieldsBuilder()
                        .setFieldPath(field.group(1))
                        .setOrder(IndexField.Order.valueOf(constant(field.group(2)))));
        indexes.add(new Declared(command.group(1), index.build()));
    }

    void admit() {
        if (denied) {
            throw Status.PERMISSION_DENIED
                    .withDescription("The caller does not have permission")
                    .asRuntimeException();
        }
    }

    boolean isEnterprise() {
        return enterprise;
    }

    /** The status is a guess, as Google documents none. */
    void requireRealtimeUpdates() {
        if (!realtime) {
            throw Status.FAILED_PRECONDITION
                    .withDescription("Realtime updates are disabled.")
                    .asRuntimeException();
        }
    }

    /** Whether the whole collection is read to answer the query. */
    boolean scans(Query query) {
        return enterprise && indexes.stream().noneMatch(declared -> serves(declared, query));
    }

    com.google.firestore.admin.v1.Database database(String name) {
        return com.google.firestore.admin.v1.Database.newBuilder()
                .setName(name)
                .setDatabaseEdition(enterprise ? DatabaseEdition.ENTERPRISE : DatabaseEdition.STANDARD)
                .setRealtimeUpdatesMode(
                        realtime
                                ? RealtimeUpdatesMode.REALTIME_UPDATES_MODE_ENABLED
                                : RealtimeUpdatesMode.REALTIME_UPDATES_MODE_DISABLED)
                .build();
    }

    /** Those of every collection, whichever is asked for, so that a client has to look at their names. */
    List<Index> indexes(String parent) {
        String groups = parent.substring(0, parent.lastIndexOf('/') + 1);
        return indexes.stream()
                .map(declared -> declared.index().toBuilder()
                        .setName(groups + declared.collection() + "/indexes/" + indexes.indexOf(declared))
                        .build())
                .toList();
    }

    List<com.google.firestore.admin.v1.Field> ttlFields(String parent) {
        String field = ttlFields.get(parent.substring(parent.lastIndexOf('/') + 1));
        if (field == null) {
            return List.of();
        }
        var policy = com.google.firestore.admin.v1.Field.newBuilder().setName(parent + "/fields/" + field);
        policy.getTtlConfigBuilder().setState(com.google.firestore.admin.v1.Field.TtlConfig.State.ACTIVE);
        return List.of(policy.build());
    }

    /** The fields of the equalities come first, and then those of the order. */
    private static boolean serves(Declared declared, Query query) {
        List<IndexField> fields = declared.index().getFieldsList();
        Set<String> equal = query.filters().equalityFields();
        List<IndexField> order = query.order().stream()
                .map(by -> IndexField.newBuilder()
                        .setFieldPath(by.getField().getFieldPath())
                        .setOrder(
                                by.getDirection() == Direction.DESCENDING
                                        ? IndexField.Order.DESCENDING
                                        : IndexField.Order.ASCENDING)
                        .build())
                .toList();
        return declared.collection().equals(query.collection())
                && query.group() == (declared.index().getQueryScope() == Index.QueryScope.COLLECTION_GROUP)
                && fields.size() == equal.size() + order.size()
                && fields.stream()
                        .limit(equal.size())
                        .map(IndexField::getFieldPath)
                        .collect(toSet())
                        .equals(equal)
                && fields.subList(equal.size(), fields.size()).equals(order);
    }

    private static String constant(String word) {
        return word.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
