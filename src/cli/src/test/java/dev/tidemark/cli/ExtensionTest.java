package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ExtensionTest extends CommandFixture {
    private static final String PARAMETERS = """
            BIGQUERY_PROJECT_ID=${param:PROJECT_ID}
            COLLECTION_PATH=shops/{shop}/orders
            DATABASE=eu
            DATASET_ID=firestore_export
            DATASET_LOCATION=europe-west3
            TABLE_ID=orders
            WILDCARD_IDS=true
            EXCLUDE_OLD_DATA=no
            TABLE_PARTITIONING=DAY
            TIME_PARTITIONING_FIELD=timestamp
            CLUSTERING=document_id, timestamp
            TRANSFORM_FUNCTION=https://functions.example/clean
            MAX_DISPATCHES_PER_SECOND=100
            firebaseextensions.v1beta.function/location=europe-west3
            """;
    private static final String EXPORT = """
            source:
              type: firestore
              project: shop
              database: eu
              collection: shops/{shop}/orders
            transform: https://functions.example/clean
            destination:
              type: bigquery
              table: shop.firestore_export.orders_raw_changelog
              layout: firebase
              location: europe-west3
              oldData: true
              pathParams: true
              partition: {column: timestamp, by: day}
              cluster: [document_id, timestamp]
            """;

    @Test
    void carriesOverTheParametersAndNamesTheOthers() throws IOException {
        String file = write("orders.env", PARAMETERS);

        Outcome first = init(file).has("{'export':'orders','created':true}");

        assertThat(export()).hasContent(EXPORT);
        assertThat(first.json().at("/warnings/0").asText())
                .isEqualTo("Not carried over: MAX_DISPATCHES_PER_SECOND, firebaseextensions.v1beta.function/location.");
        init(file).has("{'export':'orders','created':false}");
    }

    @Test
    void readsTheFileAsPeopleSaveIt() throws IOException {
        String edited = "# Orders\n\n"
                + PARAMETERS
                        .replace("TABLE_ID=orders", "export TABLE_ID = \"orders\"  # the prefix")
                        .replace("DATABASE=eu", "DATABASE='eu' ");
        Path file = Files.writeString(folder.resolve("orders.env"), edited.replace("\n", "\r\n"), UTF_16);

        init(file.toString());

        assertThat(export()).hasContent(EXPORT);
    }

    @Test
    void carriesOverTheColumnThatAFieldFills() throws IOException {
        String file = write(
                "orders.env",
                PARAMETERS.replace("FIELD=timestamp", "FIELD=created")
                        + "TIME_PARTITIONING_FIELD_TYPE=DATE\nTIME_PARTITIONING_FIRESTORE_FIELD=created.at\n");

        assertThat(init(file).json().get("warnings").toString()).doesNotContain("PARTITIONING");
        assertThat(export())
                .content()
                .contains(
                        "timeColumn: {name: created, type: DATE, field: \"`created.at`\"}",
                        "partition: {column: created, by: day}");
    }

    @Test
    void leavesPartitioningThatWouldOverwriteTheTimestamp() throws IOException {
        String file = write("orders.env", PARAMETERS + "TIME_PARTITIONING_FIRESTORE_FIELD=createdAt\n");

        assertThat(init(file).json().at("/warnings/0").asText())
                .contains("TABLE_PARTITIONING", "TIME_PARTITIONING_FIRESTORE_FIELD");
        assertThat(export()).content().doesNotContain("partition");
    }

    @Test
    void takesManyFilesAndPassesOverThoseOfOtherExtensions() throws IOException {
        String orders = write("extensions/orders.env", PARAMETERS);
        String chats = write("extensions/chats.env", "COLLECTION_PATH=rooms/{room}/{list}\nTABLE_ID=chats");
        String images = write("extensions/resize.env", "IMG_SIZES=200x200");

        Outcome words = tidemark("init", "--from-extension", orders, chats, images, "--project", "shop", "--json")
                .exits(0);
        assertThat(words.lines()).map(line -> line.get("export").asText()).containsExactly("orders", "chats");
        assertThat(words.err()).contains("resize.env is passed over");
        assertThat(init(folder.resolve("extensions").toString()).lines())
                .map(line -> line.get("created").asBoolean())
                .containsExactly(false, false);

        String twin = write("twin.env", "COLLECTION_PATH=other\nTABLE_ID=chats");
        assertThat(tidemark("init", "--from-extension", twin, "--project", "shop")
                        .refusal(2))
                .contains("another TABLE_ID");
    }

    @Test
    void saysWhatTheFileLacks() throws IOException {
        assertThat(tidemark("init", "--from-extension", write("a.env", PARAMETERS))
                        .refusal(2))
                .contains("--project");
        assertThat(tidemark("init", "--from-extension", write("b.env", "PORT=80"), "--project", "shop")
                        .refusal(2))
                .contains("has no TABLE_ID");
        assertThat(home().resolve("exports")).doesNotExist();
    }

    private Outcome init(String file) {
        return tidemark("init", "--from-extension", file, "--project", "shop", "--json")
                .exits(0);
    }

    private Path export() {
        return home().resolve("exports/orders.yaml");
    }
}
