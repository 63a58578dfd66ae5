package dev.tidemark.testkit.firestore;

import com.google.common.base.Splitter;
import com.google.firestore.admin.v1.FirestoreAdminGrpc;
import com.google.firestore.admin.v1.GetDatabaseRequest;
import com.google.firestore.admin.v1.ListFieldsRequest;
import com.google.firestore.admin.v1.ListFieldsResponse;
import com.google.firestore.admin.v1.ListIndexesRequest;
import com.google.firestore.admin.v1.ListIndexesResponse;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.function.Function;

/** The three questions of the admin API that a reader asks. They are not billed, and meet no fault. */
final class AdminService extends FirestoreAdminGrpc.FirestoreAdminImplBase {
    private final Function<String, Project> projects;

    AdminService(Function<String, Project> projects) {
        this.projects = projects;
    }

    @Override
    public void getDatabase(GetDatabaseRequest request, StreamObserver<com.google.firestore.admin.v1.Database> out) {
        answer(request.getName(), out, admin -> admin.database(request.getName()));
    }

    @Override
    public void listIndexes(ListIndexesRequest request, StreamObserver<ListIndexesResponse> out) {
        answer(
                request.getParent(),
                out,
                admin -> ListIndexesResponse.newBuilder()
                        .addAllIndexes(admin.indexes(request.getParent()))
                        .build());
    }

    @Override
    public void listFields(ListFieldsRequest request, StreamObserver<ListFieldsResponse> out) {
        answer(request.getParent(), out, admin -> {
            if (!request.getFilter().equals("ttlConfig:*")) {
                throw Names.unsupported("listings of fields other than those with a TTL policy");
            }
            return ListFieldsResponse.newBuilder()
                    .addAllFields(admin.ttlFields(request.getParent()))
                    .build();
        });
    }

    private <T> void answer(String resource, StreamObserver<T> out, Function<Administration, T> body) {
        List<String> path = Splitter.on('/').splitToList(resource);
        try {
            Project project = projects.apply(path.get(1));
            project.admin().admit();
            project.database(path.get(3));
            out.onNext(body.apply(project.admin()));
            out.onCompleted();
        } catch (StatusRuntimeException e) {
            out.onError(e);
        }
    }
}
