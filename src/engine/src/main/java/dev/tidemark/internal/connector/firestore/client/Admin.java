package dev.tidemark.internal.connector.firestore.client;

import com.google.common.base.Suppliers;
import com.google.firestore.admin.v1.Database.DatabaseEdition;
import com.google.firestore.admin.v1.FirestoreAdminGrpc;
import com.google.firestore.admin.v1.GetDatabaseRequest;
import com.google.firestore.admin.v1.Index;
import com.google.firestore.admin.v1.ListFieldsRequest;
import com.google.firestore.admin.v1.ListIndexesRequest;
import com.google.firestore.admin.v1.ListIndexesResponse;
import com.google.firestore.admin.v1.RealtimeUpdatesMode;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Retries;
import io.grpc.MethodDescriptor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What Firestore's admin API tells of a database. None of it is billed. */
public final class Admin {
    private final FirestoreChannel channel;
    private final Retries retries;
    private final Supplier<Optional<com.google.firestore.admin.v1.Database>> database =
            Suppliers.memoize(this::describe);

    Admin(FirestoreChannel channel, Retries retries) {
        this.channel = channel;
        this.retries = retries;
    }

    /** False for Google's emulator, which has no admin API, and for an account that may only read documents. */
    public boolean isKnown() {
        return database.get().isPresent();
    }

    public boolean isEnterprise() {
        return database.get()
                .filter(found -> found.getDatabaseEdition() == DatabaseEdition.ENTERPRISE)
                .isPresent();
    }

    public boolean refusesListeners() {
        return database.get()
                .filter(found -> found.getRealtimeUpdatesMode() == RealtimeUpdatesMode.REALTIME_UPDATES_MODE_DISABLED)
                .isPresent();
    }

    List<Index> indexes(String collection) {
        ListIndexesRequest.Builder request = ListIndexesRequest.newBuilder().setParent(group(collection));
        List<Index> indexes = new ArrayList<>();
        do {
            ListIndexesResponse page =
                    call(FirestoreAdminGrpc.getListIndexesMethod(), request.build(), "parent", request.getParent());
            page.getIndexesList().stream()
                    .filter(index -> index.getName().startsWith(request.getParent() + "/"))
                    .forEach(indexes::add);
            request.setPageToken(page.getNextPageToken());
        } while (!request.getPageToken().isEmpty());
        return indexes;
    }

    /** The field of the collection's TTL policy. Empty if it has none, or the account may not ask. */
    public Optional<String> ttlField(String collection) {
        ListFieldsRequest request = ListFieldsRequest.newBuilder()
                .setParent(group(collection))
                .setFilter("ttlConfig:*")
                .build();
        String prefix = request.getParent() + "/fields/";
        return unlessWithheld(
                        () -> call(FirestoreAdminGrpc.getListFieldsMethod(), request, "parent", request.getParent()))
                .flatMap(page -> page.getFieldsList().stream()
                        .filter(field -> field.hasTtlConfig() && field.getName().startsWith(prefix))
                        .map(field -> field.getName().substring(prefix.length()))
                        .findFirst());
    }

    private Optional<com.google.firestore.admin.v1.Database> describe() {
        GetDatabaseRequest request =
                GetDatabaseRequest.newBuilder().setName(channel.database()).build();
        return unlessWithheld(
                () -> call(FirestoreAdminGrpc.getGetDatabaseMethod(), request, "name", request.getName()));
    }

    private static <T> Optional<T> unlessWithheld(Supplier<T> question) {
        try {
            return Optional.of(question.get());
        } catch (TidemarkException e) {
            if (Failures.isWithheld(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private String group(String collection) {
        return channel.database() + "/collectionGroups/" + collection;
    }

    private <Q, R> R call(MethodDescriptor<Q, R> method, Q request, String routedBy, String resource) {
        return retries.call(() -> channel.call(client -> client.unary(method, routedBy, resource), request));
    }
}
