package dev.tidemark.cli;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.cli.command.TerminalCode;
import dev.tidemark.cli.output.Channel;
import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.Terminal;
import dev.tidemark.workbench.secrets.Vault;
import java.io.Console;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Asks for a secret on the terminal, without showing what is typed. */
record TerminalPrompt(Terminal terminal) implements Vault.Prompt {
    @Override
    @SuppressWarnings("SystemConsoleNull") // Where newer releases of Java return a console, it reads the end of input.
    public Optional<String> ask(String name) {
        Console console = System.console();
        return console == null ? Optional.empty() : terminal.alone(() -> read(console, name));
    }

    /** On another thread, since a read from the console cannot be interrupted. */
    private Optional<String> read(Console console, String name) {
        try {
            return CompletableFuture.supplyAsync(
                            () -> Optional.ofNullable(console.readPassword("Secret %s: ", Channel.harmless(name))))
                    .get()
                    .map(String::new)
                    .filter(secret -> !secret.isEmpty());
        } catch (InterruptedException e) {
            terminal.note(Line.EMPTY);
            Thread.currentThread().interrupt();
            throw TidemarkException.stopped();
        } catch (ExecutionException e) {
            throw TerminalCode.TERMINAL_UNREADABLE.needsFix(
                    "The terminal cannot be read.", "Set " + Vault.variableFor(name) + " instead.", e);
        }
    }
}
