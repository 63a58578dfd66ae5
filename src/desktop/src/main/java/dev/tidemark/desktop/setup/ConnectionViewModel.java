package dev.tidemark.desktop.setup;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.CheckReport;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.connections.GoogleSignIn;
import java.net.URI;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** Tests and saves a connection. Saving tests it first, and one that fails is saved only on a second asking. */
final class ConnectionViewModel {
    private static final String CLIENT = "oauthClient";

    private final @Nullable Connection existing;
    private final Workspace workspace;
    private final ConnectionForm form;
    private final Loader<CheckReport> test;
    private final Loader<String> signIn;
    private final Loader<Boolean> keychain;
    private final BooleanProperty saving = new SimpleBooleanProperty();

    ConnectionViewModel(@Nullable Connection existing, Connection.Type type, Workspace workspace) {
        this.existing = existing;
        this.workspace = workspace;
        Set<String> taken = workspace.connections().all().get().stream()
                .map(Connection::name)
                .filter(name -> existing == null || !name.equals(existing.name()))
                .collect(Collectors.toSet());
        form = new ConnectionForm(existing, type, taken);
        test = new Loader<>(workspace.background());
        signIn = new Loader<>(workspace.background());
        keychain = new Loader<>(workspace.background());
        keychain.load(workspace.workbench().vault()::hasKeychain);
        form.connection().addListener((observable, before, now) -> test.show(null));
        form.suggest(ConnectionForm.CLIENT_FILE, workspace.remembered().get(CLIENT, ""));
        if (!form.signIn().get().isEmpty()) {
            checkSignIn(form.signIn().get());
        }
    }

    boolean isNew() {
        return existing == null;
    }

    ConnectionForm form() {
        return form;
    }

    /** Holds only for what the form says now. */
    Loader<CheckReport> test() {
        return test;
    }

    Loader<String> signIn() {
        return signIn;
    }

    ObservableValue<Boolean> hasKeychain() {
        return keychain.value().orElse(true);
    }

    BooleanBinding busy() {
        return test.busy().or(signIn.busy()).or(saving);
    }

    /** @param browser called on the window's thread */
    void startSignIn(Consumer<String> browser) {
        String client = form.field(ConnectionForm.CLIENT_FILE).get().strip();
        if (client.isEmpty()) {
            signIn.fail(new Problem(text("connection.noClient"), text("connection.noClient.remedy"), false));
            return;
        }
        Consumer<URI> open = page -> workspace.background().onWindow(() -> browser.accept(page.toString()));
        signIn.load(() -> GoogleSignIn.signIn(Path.of(client), open), secret -> {
            workspace.remembered().put(CLIENT, client);
            form.signIn().set(secret);
        });
    }

    void startTest() {
        testThen(report -> {});
    }

    void save(Runnable done) {
        if (test.value().get() != null && form.complete()) {
            write(done);
        } else {
            testThen(report -> {
                if (report.passed()) {
                    write(done);
                }
            });
        }
    }

    void leave() {
        test.cancel();
        signIn.cancel();
    }

    /** The file keeps the reference to a sign-in that, with no keychain, ended with the process. */
    private void checkSignIn(String reference) {
        new Loader<Boolean>(workspace.background())
                .load(() -> workspace.workbench().vault().holds(reference), held -> {
                    if (!held && !signIn.busy().get() && form.signIn().get().equals(reference)) {
                        signIn.fail(
                                new Problem(text("connection.signedOut"), text("connection.signedOut.remedy"), false));
                    }
                });
    }

    private void testThen(Consumer<CheckReport> then) {
        if (form.complete()) {
            Connection connection = form.connection().get();
            test.show(null);
            test.load(() -> workspace.workbench().connections().test(connection), then);
        }
    }

    private void write(Runnable done) {
        saving.set(true);
        workspace
                .connections()
                .save(
                        existing == null ? null : existing.name(),
                        form.connection().get(),
                        saved -> done.run(),
                        problem -> {
                            saving.set(false);
                            test.fail(problem);
                        });
    }
}
