package dev.tidemark.testkit.benchmark;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.google.cloud.Timestamp;
import com.google.cloud.firestore.Firestore;
import com.google.cloud.firestore.FirestoreOptions;
import com.google.cloud.firestore.Query;
import com.google.cloud.firestore.QueryDocumentSnapshot;
import com.google.cloud.firestore.QueryPartition;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/**
 * What a careful engineer writes to copy a collection on the official client: as many partitions at once as Tidemark has
 * readers, each in large pages, from maps to JSON under the quickest level of gzip.
 */
public final class ParallelScript {
    private static final int PARTITIONS = 8;
    private static final int PAGE = 2_000;
    private static final int BUFFER = 1 << 16;
    private static final ObjectMapper JSON = new ObjectMapper()
            .registerModule(new SimpleModule().addSerializer(Timestamp.class, ToStringSerializer.instance));

    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream out) throws IOException {
            super(out, BUFFER);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }

    private ParallelScript() {}

    /** The arguments are the server's host and port, the project, the collection and the folder for the files. */
    public static void main(String[] arguments) throws Exception {
        Firestore firestore = FirestoreOptions.newBuilder()
                .setHost(arguments[0])
                .setEmulatorHost(arguments[0])
                .setProjectId(arguments[1])
                .setCredentials(new FirestoreOptions.EmulatorCredentials())
                .build()
                .getService();
        List<Callable<Path>> copies = new ArrayList<>();
        for (QueryPartition partition : firestore
                .collectionGroup(arguments[2])
                .getPartitions(PARTITIONS)
                .get()) {
            Path file = Path.of(arguments[3], copies.size() + ".json.gz");
            copies.add(() -> copy(partition.createQuery().limit(PAGE), file));
        }
        for (Future<Path> copy : Executors.newFixedThreadPool(PARTITIONS).invokeAll(copies)) {
            copy.get();
        }
        // Closing the client can take seconds, which are no part of the work.
        System.exit(0);
    }

    private static Path copy(Query first, Path file) throws Exception {
        try (OutputStream out = new BufferedOutputStream(new QuickGzip(Files.newOutputStream(file)), BUFFER)) {
            for (Query query = first; query != null; ) {
                List<QueryDocumentSnapshot> page = query.get().get().getDocuments();
                for (QueryDocumentSnapshot document : page) {
                    Map<String, Object> row = document.getData();
                    row.put("_id", document.getId());
                    out.write(JSON.writeValueAsBytes(row));
                    out.write('\n');
                }
                query = page.size() < PAGE ? null : first.startAfter(page.get(PAGE - 1));
            }
        }
        return file;
    }
}
