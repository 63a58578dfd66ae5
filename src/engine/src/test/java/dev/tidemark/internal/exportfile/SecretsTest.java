package dev.tidemark.internal.exportfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.base.Throwables;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.connector.elasticsearch.client.SearchSettings;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Export;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest extends ReaderFixture {
    private static final String SEARCH = DESTINATION + "source:\n  type: elasticsearch\n  index: logs\n  user: me\n";
    private static final String PASSWORD = SEARCH + "  url: https://search.example\n  password: ";

    private final Secrets secrets =
            new Secrets(environment, name -> Optional.of("kept").filter(found -> name.equals("es.main")));

    @Test
    void fetchesFromEachPlace() throws IOException {
        environment.put("PW", " a$b ");
        Files.writeString(folder.resolve("pw.txt"), "\uFEFFfrom file \r\n");

        assertThat(reveal("${env:PW}")).isEqualTo(" a$b ");
        assertThat(reveal("${file:pw.txt}")).isEqualTo("from file ");
        assertThat(reveal("${keychain:es.main}")).isEqualTo("kept");
        assertThat(reveal("007")).isEqualTo("007");
    }

    @Test
    void letsAVariableStandInForTheKeychain() {
        environment.put("TIDEMARK_SECRET_ES_MAIN", "on a server");
        assertThat(reveal("${keychain:es.main}")).isEqualTo("on a server");
    }

    @Test
    void saysWhereAMissingOneBelongs() throws IOException {
        Files.writeString(folder.resolve("empty.txt"), "\n");

        assertThat(refusal(() -> reveal("${env:PW}"))).startsWith("The environment variable PW is not set.");
        assertThat(refusal(() -> reveal("${file:pw.txt}"))).startsWith("pw.txt does not exist.");
        assertThat(refusal(() -> reveal("${file:empty.txt}"))).startsWith("empty.txt is empty.");
        assertThat(refusal(() -> reveal("${keychain:other}"))).contains("TIDEMARK_SECRET_OTHER");
        assertThat(refusal(() -> reveal("''"))).contains("source.password is empty.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"${PW}", "${env:PW", "${vault:PW}", "${env:A}${env:B}"})
    void takesNoMistypedReferenceForTheSecret(String written) {
        assertThat(refusal(PASSWORD + written)).contains("line 7: source.password is no reference");
    }

    @Test
    void warnsOfPlainOnesAndHidesThem() {
        Export export = read("""
                source: {type: elasticsearch, url: "https://search.example", index: logs, apiKey: hunter2}
                fields: {hash: email, hashKey: hunter2}
                destination: {type: bigquery, table: p.d.t, credentials: '{"private_key": "hunter2"}'}
                """);

        assertThat(export.warnings())
                .allMatch(warning -> warning.code().equals("plain_text_secret"))
                .map(Warning::message)
                .map(warning -> warning.substring(0, warning.indexOf(" is written in plain text")))
                .containsExactly("source.apiKey", "destination.credentials", "fields.hashKey");
        assertThat(export.toString()).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                PASSWORD + "hunter2: x",
                PASSWORD + "\"hunter2",
                PASSWORD + "*hunter2",
                PASSWORD + "!hunter2!x",
                PASSWORD + "@hunter2",
                PASSWORD + "[hunter2]",
                PASSWORD + "{hunter2}",
                PASSWORD + "${hunter2",
                PASSWORD + "x\n  apiKey:hunter2",
                PASSWORD + "x\n  passwrd: hunter2",
                SEARCH + "  url: https://me:hunter2@search.example",
                SEARCH + "  url: https://search.example?key=hunter2",
                SEARCH + "  url: ${env:URL}",
                DESTINATION + "source: {type: elasticsearch, password: a,hunter2}",
                DESTINATION + "source: {type: elasticsearch, password:hunter2}"
            })
    void quotesNoneInAnError(String yaml) {
        environment.put("URL", "search.example/hunter2");
        TidemarkException refusal = catchThrowableOfType(TidemarkException.class, () -> read(yaml));

        assertThat(Throwables.getStackTraceAsString(refusal))
                .contains("orders.yaml, line")
                .doesNotContain("hunter2");
    }

    private String reveal(String written) {
        return secrets.reveal(
                ((SearchSettings) read(PASSWORD + written).source()).server().password());
    }
}
