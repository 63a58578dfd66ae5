package dev.tidemark.desktop.setup;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.tidemark.desktop.DeskTest;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.editing.ExportRef;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class ConnectionViewModelTest extends DeskTest {
    @Test
    void onlyFieldsThatWereReachedShowErrors() {
        ConnectionForm form = new ConnectionForm(null, new Connection.Type("bigquery"), Set.of("taken"));
        assertThat(form.errors().get()).isEmpty();
        form.field("name").set("taken");
        assertThat(form.errors().get()).containsOnlyKeys("name");
        assertThat(form.complete()).isFalse();
        assertThat(form.errors().get()).containsOnlyKeys("name", "project", "dataset", "clientFile");
    }

    @Test
    void aSavedPasswordIsKeptUnseenAndDroppedWithItsWayOfLoggingIn() {
        Connection saved = desk.connect(
                "search",
                new Connection.Type("elasticsearch"),
                Map.of("url", "https://127.0.0.1:1", "user", "ann", "password", "secret"));
        ConnectionForm form = new ConnectionForm(saved, saved.type(), Set.of());
        assertThat(form.field("password").get()).isEmpty();
        assertThat(form.connection().get()).isEqualTo(saved);

        form.field("password").set(" spaces count ");
        assertThat(form.connection().get().setting("password")).isEqualTo(" spaces count ");
        form.login().set(Login.NONE);
        assertThat(form.connection().get().settings()).containsOnlyKeys("url");
    }

    @Test
    void aConnectionThatFailsItsTestIsSavedOnTheSecondAsking() {
        String project = LocalFirestore.newProject();
        FirestoreServer.shared().project(project).denyPermission();
        ConnectionViewModel model = firestore(project);
        model.form().login().set(Login.NONE);
        model.form().field("emulator").set(FirestoreServer.shared().hostAndPort());
        AtomicBoolean saved = new AtomicBoolean();
        model.save(() -> saved.set(true));
        loop.until(() -> !model.busy().get());
        assertThat(model.test().value().get().passed()).isFalse();
        assertThat(desk.workbench().connections().list()).isEmpty();

        model.save(() -> saved.set(true));
        loop.until(saved::get);
        assertThat(desk.workbench().connections().list())
                .extracting(Connection::name)
                .containsExactly("shop");
    }

    @Test
    void signingInGivesCredentialsThatNoFileHolds() throws Exception {
        HttpServer tokens = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        tokens.createContext("/token", exchange -> {
            byte[] reply = "{\"access_token\": \"a\", \"expires_in\": 3600, \"refresh_token\": \"lasting-token\"}"
                    .getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
            exchange.close();
        });
        tokens.start();
        try {
            Path client =
                    desk.write("client.json", """
                    {"installed": {"client_id": "id", "client_secret": "s",
                      "auth_uri": "http://127.0.0.1:%1$d/auth", "token_uri": "http://127.0.0.1:%1$d/token"}}
                    """.formatted(tokens.getAddress().getPort()));
            ConnectionViewModel model = firestore("demo-shop");
            model.form().field(ConnectionForm.CLIENT_FILE).set(client.toString());
            AtomicReference<String> page = new AtomicReference<>();
            model.startSignIn(page::set);
            loop.until(() -> page.get() != null);
            URI.create(parameter(page.get(), "redirect_uri") + "?code=granted&state=" + parameter(page.get(), "state"))
                    .toURL()
                    .openStream()
                    .close();
            loop.until(() -> !model.busy().get());

            assertThat(model.form().complete()).isTrue();
            assertThat(model.form().connection().get().setting("credentials")).contains("lasting-token");
            Connection saved = desk.workbench()
                    .connections()
                    .save(null, model.form().connection().get());
            assertThat(Login.of(saved)).isEqualTo(Login.BROWSER);
            assertThat(desk.read(ExportRef.of(desk.workbench().connections().file())))
                    .doesNotContain("lasting-token");
        } finally {
            tokens.stop(0);
        }
    }

    @Test
    void aSignInThatWasNotKeptHasToBeMadeAgain() {
        Connection saved = desk.connect(
                "shop",
                new Connection.Type("firestore"),
                Map.of("project", "demo-shop", "credentials", "${keychain:shop.credentials}"));
        ConnectionViewModel model = new ConnectionViewModel(saved, saved.type(), loop.open(desk));
        loop.until(() -> model.signIn().problem().get() != null);
        assertThat(model.signIn().problem().get().cause()).startsWith("You are not signed in");
    }

    private ConnectionViewModel firestore(String project) {
        ConnectionViewModel model = new ConnectionViewModel(null, new Connection.Type("firestore"), loop.open(desk));
        model.form().field("name").set("shop");
        model.form().field("project").set(project);
        return model;
    }

    private static String parameter(String address, String name) {
        return URLDecoder.decode(address.replaceFirst(".*[?&]" + name + "=([^&]*).*", "$1"), StandardCharsets.UTF_8);
    }
}
