package dev.tidemark.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.Terminal;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.text.Faults;
import dev.tidemark.workbench.text.Flags;
import dev.tidemark.workbench.text.JsonLines;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The flags that every command takes, and the printing that depends on them. */
final class Invocation {
    private final Surroundings surroundings;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    private boolean json;
    private boolean debug;

    Invocation(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    // As setters, the flags are not reset when the parser enters a subcommand, so they work in any position.
    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print each result as one line of JSON.")
    void json(boolean on) {
        json = true;
    }

    @Option(names = "--debug", scope = ScopeType.INHERIT, description = "Print logs and stack traces.")
    void debug(boolean on) {
        debug = true;
    }

    @Option(
            names = "--log",
            scope = ScopeType.INHERIT,
            paramLabel = "FORMAT",
            description = "Write progress, warnings and errors as text (the default), or as json for Cloud Logging.")
    void log(String format) {
        if (format.equalsIgnoreCase("json")) {
            terminal().logAsJson();
        } else if (!format.equalsIgnoreCase("text")) {
            throw new ParameterException(spec.commandLine(), "--log cannot be \"" + format + "\": write text or json");
        }
    }

    boolean isJson() {
        return json;
    }

    Workbench workbench() {
        return surroundings.workbench();
    }

    Terminal terminal() {
        return surroundings.terminal();
    }

    Surroundings.Window window() {
        return surroundings.window();
    }

    String program() {
        return surroundings.program();
    }

    void print(Supplier<? extends JsonNode> forPrograms, Supplier<List<Line>> forPeople) {
        terminal().result(json ? List.of(Line.of(forPrograms.get().toString())) : forPeople.get());
    }

    void waitingFor(String what) {
        terminal().status(Line.of(Line.Style.FAINT, what + "…"));
    }

    /**
     * @param export empty if the failure is not about one
     * @return the exit code
     */
    int fail(String export, Throwable cause) {
        RunSummary failed = Operations.failed(export, Faults.unexpected(cause));
        ObjectNode line = JsonLines.run(failed).retain("export", "status", "failure");
        print(() -> export.isEmpty() ? line.without("export") : line, List::of);
        return explain(failed, cause);
    }

    /** Says on standard error why the work failed, with the stack trace if that was asked for. */
    int explain(RunSummary failed, Throwable cause) {
        explain(failed);
        if (debug) {
            terminal().about(failed.export()).debug(Throwables.getStackTraceAsString(cause));
        }
        return failed.exitCode();
    }

    void explain(RunSummary failed) {
        RunSummary.Failure failure = failed.failure();
        if (failure == null) {
            return;
        }
        boolean named = failed.export().isEmpty() || failure.problem().startsWith(failed.export());
        String problem = (named ? "" : failed.export() + ": ") + failure.problem();
        Terminal terminal = terminal().about(failed.export());
        terminal.label("runId", failed.runId());
        if (failure.kind() == TidemarkException.Kind.STOPPED) {
            terminal.note(Line.of(problem + (failed.runId().isEmpty() ? "" : " " + Flags.remedy(failure))));
        } else {
            terminal.fail(RunSummary.Failure.of(failure.toException().reworded(problem, failure.remedy())));
        }
    }
}
