package dev.tidemark.exports;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of search hits, as elasticdump writes them. */
class DumpFilesTest {
    private static final String FILE = "{type: file, path: data.jsonl}";

    private Rig rig;

    @BeforeEach
    void open(@TempDir Path folder) {
        rig = new Rig(Rig.Into.DUCKDB, folder);
        rig.source = FILE;
        rig.lines(
                "{'_index':'a','_type':'_doc','_id':'1','_score':1,'_source':{'n':1,'email':'ann@example.com'}}",
                "{'_index':'b','_id':'2','_routing':'x/y','_source':{'n':2,'email':'bob@example.com'}}");
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void hitsAreUnwrappedAndNeedNoKey() {
        rig.run();

        assertThat(rig.types()).containsOnlyKeys("n", "email");
        assertThat(rig.rows("SELECT _key, _id, n FROM orders ORDER BY n"))
                .containsExactly(List.of("a/1", "1", 1L), List.of("b/2/x%2Fy", "2", 2L));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fields: {exclude: [email]}",
                "fields: {exclude: [_source.email]}",
                "key: _id\nfields: {exclude: [_source.email]}",
                "key: _id\nfields: {exclude: ['*.email']}"
            })
    void aMaskHoldsInEitherSpelling(String settings) {
        rig.settings = settings;

        rig.run();

        assertThat(rig.rows("SELECT * FROM orders")).hasSize(2).asString().doesNotContain("example.com");
    }

    @Test
    void anyOtherRecordNeedsAKey() {
        rig.lines("{'_id':'1','_source':{}}", "{'_id':'2','n':2}");

        assertThat(rig.refusal()).contains("data.jsonl, line 2: the record has no id", "key:");
    }
}
