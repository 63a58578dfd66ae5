package dev.tidemark.cli.command;

import dev.tidemark.api.CommonCode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The library's own cannot be used, since its {@code --help} clashes with the one that every command inherits. */
@Command(name = "help", description = "Show the help of a command.")
final class HelpCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Parameters(arity = "0..1", paramLabel = "COMMAND", description = "Left out: list the commands.")
    private @Nullable String name;

    @Override
    public void run() {
        CommandLine root = spec.parent().commandLine();
        CommandLine command = name == null ? root : root.getSubcommands().get(name);
        if (command == null) {
            throw CommonCode.INVALID_OPTION.needsFix("There is no command " + name + ".", "See: tidemark --help");
        }
        command.usage(command.getOut());
    }
}
