package dev.tidemark.desktop.schedule;

import static dev.tidemark.desktop.text.Texts.text;
import static java.util.stream.Collectors.joining;

import dev.tidemark.desktop.task.Background;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.desktop.ui.Dialogs;
import dev.tidemark.workbench.schedules.UnattendedSecrets;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Says on saving a schedule which secrets the scheduler will lack, in place of a failure that nobody watches. */
public final class SecretsQuestion {
    private final Background background;
    private final BiConsumer<Dialogs.Question, Runnable> ask;

    public SecretsQuestion(Background background, BiConsumer<Dialogs.Question, Runnable> ask) {
        this.background = background;
        this.ask = ask;
    }

    /** @param save called later, or never if the user declines */
    public void pass(Callable<List<UnattendedSecrets.Missing>> look, Runnable save, Consumer<Problem> failed) {
        background.inOrder(
                look,
                missing -> {
                    if (missing.isEmpty()) {
                        save.run();
                    } else {
                        ask.accept(
                                Dialogs.Question.risky("secrets", missing.size(), describe(missing), "${file:PATH}"),
                                save);
                    }
                },
                failed);
    }

    private static String describe(List<UnattendedSecrets.Missing> missing) {
        return missing.stream()
                .map(secret -> secret.variable()
                        ? text("secrets.variable", secret.name())
                        : text("secrets.keychain", secret.name()))
                .collect(joining("\n"));
    }
}
