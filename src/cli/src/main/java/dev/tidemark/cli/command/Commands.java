package dev.tidemark.cli.command;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.cli.output.Terminal;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line and carries it out. */
public final class Commands {
    private Commands() {}

    /** @return the exit code */
    public static int execute(Surroundings surroundings, String... arguments) {
        Invocation session = new Invocation(surroundings);
        Terminal terminal = surroundings.terminal();
        try {
            int code = (isRun(arguments) ? runParser(session) : parser(session))
                    .setOut(terminal.out().writer())
                    .setErr(terminal.err().writer())
                    .setColorScheme(Help.defaultColorScheme(terminal.out().coloured() ? Help.Ansi.ON : Help.Ansi.OFF))
                    .setParameterExceptionHandler((mistake, all) -> refuse(mistake, List.of(all), terminal))
                    .setExecutionExceptionHandler((failure, command, parsed) -> session.fail("", failure))
                    .setExecutionStrategy(parsed -> {
                        terminal.label("command", name(parsed));
                        return new CommandLine.RunLast().execute(parsed);
                    })
                    .execute(arguments);
            // A result that met a full disk or a closed pipe is no success.
            return code == 0 && terminal.out().writer().checkError()
                    ? TidemarkException.Kind.UNAVAILABLE.exitCode()
                    : code;
        } catch (RuntimeException | Error e) {
            return session.fail("", e);
        } finally {
            terminal.clearStatus();
        }
    }

    static CommandLine parser(Invocation session) {
        return configured(new CommandLine(new WindowCommand(session))
                .addSubcommand(new DemoCommand(session))
                .addSubcommand(new ConnectionsCommand(session))
                .addSubcommand(new DiscoverCommand(session))
                .addSubcommand(new InitCommand(session))
                .addSubcommand(new CheckCommand(session))
                .addSubcommand(new PreviewCommand(session))
                .addSubcommand(new RunCommand(session))
                .addSubcommand(new AdmitCommand(session))
                .addSubcommand(new StatusCommand(session))
                .addSubcommand(new RunsCommand(session))
                .addSubcommand(new QueryCommand(session))
                .addSubcommand(new VerifyCommand(session))
                .addSubcommand(new FollowCommand(session))
                .addSubcommand(new MigrateCommand(session))
                .addSubcommand(new EraseCommand(session))
                .addSubcommand(new RemoveCommand(session))
                .addSubcommand(ScheduleCommand.withSubcommands(session))
                .addSubcommand(new TestWebhookCommand(session))
                .addSubcommand(new DeployCommand(session))
                .addSubcommand(new CompletionCommand())
                .addSubcommand(new ReferenceCommand())
                .addSubcommand(new HelpCommand()));
    }

    public static boolean isRun(String... arguments) {
        return arguments.length > 0 && arguments[0].equals("run");
    }

    /** Reading the annotations of all other commands would hold up each run. */
    private static CommandLine runParser(Invocation session) {
        return configured(new CommandLine(new WindowCommand(session)).addSubcommand(new RunCommand(session)));
    }

    private static CommandLine configured(CommandLine parser) {
        return parser
                // A name such as @timestamp is no file of arguments.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true);
    }

    /** As in "schedule list". */
    private static String name(ParseResult parsed) {
        return parsed.asCommandLineList().stream()
                .skip(1)
                .map(CommandLine::getCommandName)
                .collect(joining(" "));
    }

    private static int refuse(ParameterException mistake, List<String> arguments, Terminal terminal) {
        // The parser may have given up before it came to this flag.
        if (arguments.contains("--log=json") || Collections.indexOfSubList(arguments, List.of("--log", "json")) >= 0) {
            terminal.logAsJson();
        }
        List<String> near =
                mistake instanceof UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
        terminal.fail(RunSummary.Failure.of(CommonCode.INVALID_OPTION.needsFix(
                String.valueOf(mistake.getMessage())
                        .replaceFirst("^Unmatched arguments? (at|from) index \\d+", "Not understood")
                        .replaceFirst("\\.?$", "."),
                (near.isEmpty() ? "" : "Did you mean " + near.get(0) + "? ") + "See: "
                        + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help")));
        return TidemarkException.Kind.NEEDS_FIX.exitCode();
    }
}
