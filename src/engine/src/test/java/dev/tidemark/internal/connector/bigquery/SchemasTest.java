package dev.tidemark.internal.connector.bigquery;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.services.bigquery.model.TableFieldSchema;
import dev.tidemark.internal.document.ColumnType;
import dev.tidemark.internal.schema.Column;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Fields that other tools make, and Tidemark does not. */
class SchemasTest {
    @Test
    void anExistingFieldKeepsWhatAColumnDoesNotHoldAndANewOneIsNeverRequired() {
        List<Column> wanted = List.of(
                Column.of("mail", ColumnType.INT64),
                new Column("id", ColumnType.INT64, Column.Mode.REQUIRED, List.of(), ""));

        assertThat(Schemas.union(List.of(guarded()), wanted))
                .containsExactly(guarded(), field("id", "INT64").setMode("NULLABLE"));
    }

    @Test
    void whatWouldRoundOrCannotBeWrittenIsOther() {
        List<TableFieldSchema> fields = List.of(
                field("a", "NUMERIC").setPrecision(10L).setScale(2L),
                field("b", "INTERVAL"),
                field("c", "RECORD").setFields(List.of(field("inner", "RANGE"))),
                field("d", "INTEGER"));
        assertThat(Schemas.columns(fields))
                .extracting(Column::type)
                .containsExactly(ColumnType.OTHER, ColumnType.OTHER, ColumnType.OTHER, ColumnType.INT64);
    }

    @Test
    void aLongDescriptionIsCutBetweenCharacters() {
        Column column = new Column("a", ColumnType.STRING, Column.Mode.NULLABLE, List.of(), "x" + "😀".repeat(600));
        assertThat(Schemas.fields(List.of(column)).get(0).getDescription()).isEqualTo("x" + "😀".repeat(511));
    }

    @Test
    void policyTagsAreFoundWithinRecordsAndRemovedOnesDoNotCount() {
        assertThat(Schemas.hasPolicyTags(field("user", "RECORD").setFields(List.of(guarded()))))
                .isTrue();
        assertThat(Schemas.hasPolicyTags(guarded().setPolicyTags(new TableFieldSchema.PolicyTags())))
                .isFalse();
    }

    private static TableFieldSchema guarded() {
        return field("Mail", "STRING")
                .setPolicyTags(new TableFieldSchema.PolicyTags().setNames(List.of("private")))
                .set("inventedLater", true);
    }

    private static TableFieldSchema field(String name, String type) {
        return new TableFieldSchema().setName(name).setType(type);
    }
}
