package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fields of an index that its {@code _source} lacks. */
class FieldsBeyondSourceTest {
    private static final String STORED = "'properties':{'body':{'type':'text','store':true},"
            + "'meta.on':{'type':'date','format':'dd/MM/yyyy','store':true}}}";
    private static final String DOCUMENT = "{'title':'t','body':'b','meta':{'on':'02/03/2025'}}";

    private Rig rig;

    @BeforeEach
    void open(@TempDir Path folder) {
        rig = new Rig(Rig.Into.DUCKDB, folder);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aFieldAliasServesAsTheCursorUnlessItsFieldIsMasked() {
        rig.elasticsearch("{'properties':{'at':{'type':'date'},'@timestamp':{'type':'alias','path':'at'}}}");
        rig.index("a", "{'at':'2025-03-02T04:05:06Z'}");
        rig.settings = "cursor: '@timestamp'\nfields: {exclude: [at]}";
        assertThat(rig.refusal()).contains("is an alias of at", "masked");

        rig.settings = "cursor: '@timestamp'";
        rig.run();

        assertThat(rig.count("orders WHERE _cursor = TIMESTAMPTZ '2025-03-02 04:05:06+00'"))
                .isOne();
    }

    @Test
    void aStoredFieldIsExportedOnlyWhenAskedFor() {
        rig.elasticsearch("{'_source':{'excludes':['body','meta']}," + STORED);
        rig.index("a", DOCUMENT);
        rig.run();
        assertThat(rig.types()).containsOnlyKeys("title");

        rig.table = "asked";
        rig.settings = "fields: {include: [title, body, meta]}";
        rig.run();

        assertThat(rig.rows("SELECT title, body FROM asked WHERE meta.on = TIMESTAMPTZ '2025-03-02 00:00:00+00'"))
                .containsExactly(List.of("t", "b"));
    }

    @Test
    void storedFieldsServeWhereThereIsNoSource() {
        rig.elasticsearch("{'_source':{'enabled':false}," + STORED);
        rig.index("a", DOCUMENT);
        rig.settings = "cursor: meta.on\nfields: {include: [body]}";

        rig.run();

        assertThat(rig.values("SELECT body FROM orders WHERE _cursor IS NOT NULL"))
                .containsExactly("b");
    }
}
