package dev.tidemark.internal.export.stage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.schema.Documents;
import dev.tidemark.internal.schema.Row;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SpillTest {
    @Provide
    Arbitrary<Value.Struct> documents() {
        return Documents.documents();
    }

    @Property(seed = "20261225", tries = 400)
    void aRowComesBackAsItWas(@ForAll("documents") Value.Struct document, @ForAll long number, @ForAll boolean deleted)
            throws IOException {
        Row row = new Row(
                "k\n",
                "",
                number,
                deleted ? null : ~number,
                Instant.ofEpochSecond(1, 999),
                deleted,
                1L << 50,
                document);
        ByteArrayOutputStream lines = Spill.line(row);
        Spill.line(row).writeTo(lines);
        List<Row> rows = new ArrayList<>();
        Spill.read(new ByteArrayInputStream(lines.toByteArray()), rows::add);
        assertThat(rows).containsExactly(row, row);
    }
}
