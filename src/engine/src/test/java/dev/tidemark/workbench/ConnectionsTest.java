package dev.tidemark.workbench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.internal.secret.Secret;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.connections.Connections;
import dev.tidemark.workbench.secrets.Keychain;
import dev.tidemark.workbench.secrets.Vault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ConnectionsTest extends WorkbenchFixture {
    private static final Secret PASSWORD = new Secret(Secret.Origin.KEYCHAIN, "es.password");

    @Test
    void movesEverySecretToTheKeychain() {
        Connections connections = workbench.connections();
        connections.save(null, search("es", " hunter2 "));
        connections.save(
                null,
                new Connection(
                        "cloud",
                        new Connection.Type("elasticsearch"),
                        Map.of("url", "https://a", "apiKey", "hunter3")));
        connections.save(
                null,
                new Connection(
                        "app",
                        new Connection.Type("firestore"),
                        Map.of("project", "p", "credentials", "{\"hunter4\":1}")));

        assertThat(connections.file()).content().doesNotContain("hunter").contains("password: ${keychain:es.password}");
        assertThat(keychain.read("es.password")).contains(" hunter2 ");
        assertThat(keychain.read("cloud.apiKey")).contains("hunter3");
        assertThat(keychain.read("app.credentials")).contains("{\"hunter4\":1}");
    }

    @Test
    void withNoKeychainHoldsASecretInMemoryAndLaterAsks() {
        Workbench first = open(Keychain.none());
        first.connections().save(null, search("es", "hunter2"));
        assertThat(first.connections().file()).content().doesNotContain("hunter2");
        assertThat(first.vault().secrets().reveal(PASSWORD)).isEqualTo("hunter2");

        Vault later = open(Keychain.none()).vault();
        Iterator<String> answers = List.of("mistyped", "right").iterator();
        later.askWith(name -> Optional.of(answers.next()));
        assertThat(later.secrets().reveal(PASSWORD)).isEqualTo("mistyped");
        assertThat(later.secrets().reveal(PASSWORD)).isEqualTo("mistyped");
        later.forgetAnswersAfter("unauthenticated");
        assertThat(later.secrets().reveal(PASSWORD)).isEqualTo("right");
    }

    @Test
    void savesNoPasswordInsideAnAddress() {
        Connection connection =
                new Connection("es", new Connection.Type("elasticsearch"), Map.of("url", "https://me:hunter2@a"));

        assertThatThrownBy(() -> workbench.connections().save(null, connection))
                .hasMessageContaining("Move the user and password")
                .hasMessageNotContaining("hunter2");
        assertThat(home).doesNotExist();
    }

    @Test
    void keepsCommentsAndOtherKeys() throws IOException {
        String text = """
                # Ask the platform team.
                es:
                  url: https://old.example  # behind the VPN
                  index: logs
                  type: Elasticsearch
                  user: me
                  password: ${env:PW}
                """;
        Files.writeString(Files.createDirectories(home).resolve("connections.yaml"), text);

        workbench.connections().save("es", search("es", "${env:PW}"));

        assertThat(workbench.connections().file()).hasContent(text.replace("old.example", "search.example"));
    }

    @Test
    void aNewNameReachesTheExportsAndKeepsItsSecret() {
        Connections connections = workbench.connections();
        connections.save(null, LOCAL);
        Connection saved = connections.save(null, search("es", "first"));
        Path export = create(saved, "logs").get(0).file();

        connections.save("es", new Connection("old es", saved.type(), saved.settings()));
        connections.save(null, search("es", "second"));

        assertThat(connections.usedBy("old es")).containsExactly(export);
        assertThat(connections.list()).extracting(Connection::name).containsExactly("local", "old es", "es");
        assertThat(keychain.read("es.password")).contains("first");
        assertThat(keychain.read("es-2.password")).contains("second");

        connections.remove("old es");
        assertThat(keychain.read("es.password")).isEmpty();
        assertThat(keychain.read("es-2.password")).contains("second");
    }

    @Test
    void namesEachWrongSetting() {
        Connection wrong =
                new Connection("es", new Connection.Type("elasticsearch"), Map.of("url", "a:9200", "user", "me"));

        assertThat(Connections.validate(wrong, Set.of("es"))).containsOnlyKeys("name", "url", "password");
        assertThat(Connections.validate(search("es", "x"), Set.of())).isEmpty();
    }

    @Test
    void makesUpAHashKeyOnceAndOnlyWhereItCanBeKept() {
        assertThat(workbench.vault().hashKeyReference()).isEqualTo("${keychain:hash-key}");
        String key = keychain.read("hash-key").orElseThrow();
        workbench.vault().hashKeyReference();

        assertThat(keychain.read("hash-key").orElseThrow()).hasSize(64).isEqualTo(key);
        assertThat(open(Keychain.none()).vault().hashKeyReference()).isEqualTo("${keychain:hash-key}");
    }

    @Test
    void aLostSignInIsNotAskedFor() {
        Vault first = open(Keychain.none()).vault();
        String reference = first.keep("app.credentials", "{}");
        Vault later = open(Keychain.none()).vault();
        later.askWith(name -> Optional.of("typed"));

        assertThat(first.holds(reference)).isTrue();
        assertThat(later.holds(reference)).isFalse();
        assertThatThrownBy(() -> later.secrets().reveal(new Secret(Secret.Origin.KEYCHAIN, "app.credentials")))
                .hasMessageContaining("Sign in again");
    }
}
