package dev.tidemark.cli.command;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.cli.output.Channel;
import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.Terminal;
import java.io.Console;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** The question before something is changed for good. */
final class Confirmation {
    private Confirmation() {}

    /** False where nobody could see a question or answer it. */
    @SuppressWarnings("SystemConsoleNull") // Where newer releases of Java return a console, it reads the end of input.
    static boolean isPossible() {
        return System.console() != null;
    }

    /** Anything but a yes is a no, and so is the lack of a terminal. */
    static boolean ask(Terminal terminal, String question) {
        return isPossible() && terminal.alone(() -> answer(terminal, question)).matches("(?i)\\s*y(es)?\\s*");
    }

    /** On another thread, since a read from the console cannot be interrupted. */
    private static String answer(Terminal terminal, String question) {
        Console console = requireNonNull(System.console());
        try {
            return CompletableFuture.supplyAsync(
                            () -> String.valueOf(console.readLine("%s [y/N] ", Channel.harmless(question))))
                    .get();
        } catch (InterruptedException e) {
            terminal.note(Line.EMPTY);
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        } catch (ExecutionException e) {
            throw TerminalCode.TERMINAL_UNREADABLE.needsFix("The terminal cannot be read.", "Add --yes instead.", e);
        }
    }
}
