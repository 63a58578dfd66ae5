package dev.tidemark.testkit;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.testkit.elasticsearch.ElasticsearchServer;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.s3.S3Server;
import java.util.concurrent.CountDownLatch;

/** What {@code src/testkit/serve} runs: one local server, for trying things by hand. */
public final class Serve {
    private static final String PROJECT = "demo-tidemark";
    private static final String USAGE = """
            Usage: src/testkit/serve NAME
              elasticsearch       a real, empty Elasticsearch
              opensearch          a real, empty OpenSearch
              firestore [ORDERS]  the test kit's Firestore; with a number, demo-tidemark has that many in orders
              google [MODE]       the stand-in for BigQuery and Cloud Storage; with count-only, loads keep no rows,
                                  and with recorded-times, statements take as long as on BigQuery
              s3                  a real S3 server, with the bucket lake""";

    private Serve() {}

    public static void main(String[] arguments) throws InterruptedException {
        ObjectNode address = JsonNodeFactory.instance.objectNode();
        String command = String.join(" ", arguments);
        if (command.equals("elasticsearch")) {
            address.put("endpoint", ElasticsearchServer.shared().endpoint());
        } else if (command.equals("opensearch")) {
            address.put("endpoint", ElasticsearchServer.sharedOpenSearch().endpoint());
        } else if (command.matches("firestore( \\d{1,9})?")) {
            FirestoreServer server = FirestoreServer.shared();
            if (arguments.length > 1) {
                server.project(PROJECT).generateOrders("orders", Integer.parseInt(arguments[1]));
            }
            address.put("endpoint", server.hostAndPort());
        } else if (command.matches("google( count-only| recorded-times)?")) {
            GoogleServer server = GoogleServer.shared();
            server.setCountOnly(command.endsWith("count-only"));
            server.setRecordedTimes(command.endsWith("recorded-times"));
            server.setRealRateWindows(true);
            address.put("endpoint", server.endpoint().toString());
            address.put("storageEndpoint", server.storageEndpoint().toString());
        } else if (command.equals("s3")) {
            address.put("endpoint", S3Server.shared().endpoint().toString())
                    .put("bucket", S3Server.BUCKET)
                    .put("region", S3Server.REGION)
                    .put("accessKey", S3Server.ACCESS_KEY)
                    .put("secretKey", S3Server.SECRET_KEY);
        } else {
            System.err.println(USAGE);
            System.exit(2);
        }
        System.out.println(address);
        new CountDownLatch(1).await();
    }
}
