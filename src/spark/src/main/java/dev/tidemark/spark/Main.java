package dev.tidemark.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.api.DateRange;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.workbench.text.ExitCodes;
import dev.tidemark.workbench.text.JsonLines;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.logging.ConsoleHandler;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidemark run --json}, for {@code spark-submit}. */
@Command(
        name = "spark-submit tidemark-spark.jar",
        description = "Run exports on a cluster, one after the other, and print a line of JSON for each.")
public final class Main implements Callable<Integer> {

    private static final Logger ENGINE_LOG = Logger.getLogger("dev.tidemark.internal");

    @Parameters(paramLabel = "EXPORT", arity = "1..*", description = "An export file, here or sent with --files.")
    private List<Path> exports = new ArrayList<>();

    @Option(
            names = "--since",
            paramLabel = "T",
            description = "Read again from T: an ISO date or time (UTC unless it has an offset), or a sequence number.")
    private @Nullable String since;

    @Option(
            names = "--date",
            paramLabel = "DAY",
            description = "For an unload: the day to take in place of today, or FIRST..LAST.")
    private @Nullable DateRange dates;

    @Option(names = "--restart", description = "Discard staged work instead of resuming it.")
    private boolean restart;

    @Option(names = "--reload", description = "Build the table anew, and keep the old one as a backup.")
    private boolean reload;

    @Option(names = "--stage-only", description = "Stop before loading.")
    private boolean stageOnly;

    @Option(
            names = "--allow-deletes",
            description = "Apply deletes that wait because they are more than half of the table.")
    private boolean allowDeletes;

    @Option(names = "--yes", description = "With --reload: remove masked values from backups without asking.")
    private boolean yes;

    @Option(names = "--home", paramLabel = "FOLDER", description = "Take this in place of TIDEMARK_HOME.")
    private @Nullable Path home;

    @Option(names = "--debug", description = "Print stack traces.")
    private boolean debug;

    private final Backoff backoff;

    Main(Backoff backoff) {
        this.backoff = backoff;
    }

    public static void main(String[] arguments) {
        run(Backoff.STANDARD, arguments);
    }

    static void run(Backoff backoff, String[] arguments) {
        int code = parser(new Main(backoff)).execute(arguments);
        // YARN takes any call of exit for a failure.
        if (code != 0) {
            System.exit(code);
        }
    }

    static CommandLine parser(Main main) {
        CommandLine parser = new CommandLine(main)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .registerConverter(DateRange.class, DateRange::parse);
        parser.getCommandSpec()
                .addOption(CommandLine.Model.OptionSpec.builder("--json")
                        .hidden(true)
                        .build())
                .addOption(CommandLine.Model.OptionSpec.builder("-h", "--help")
                        .usageHelp(true)
                        .description("Show this help.")
                        .build());
        return parser;
    }

    @Override
    public Integer call() {
        if (debug) {
            ConsoleHandler standardError = new ConsoleHandler();
            standardError.setLevel(Level.FINE);
            ENGINE_LOG.setLevel(Level.FINE);
            ENGINE_LOG.addHandler(standardError);
            ENGINE_LOG.setUseParentHandlers(false);
        }
        // Not a try with resources: Spark cannot stop in order on a thread that is interrupted.
        JavaSparkContext spark = new JavaSparkContext(SparkContext.getOrCreate(new SparkConf()));
        try {
            stopOnSignals(Thread.currentThread());
            return runAll(new Driver(
                    spark, home == null ? Home.find(System.getenv()) : new Home(home), options(), backoff, debug));
        } finally {
            Thread.interrupted();
            spark.stop();
        }
    }

    RunOptions options() {
        return RunOptions.DEFAULT
                .withSince(since)
                .withDates(dates)
                .withRestart(restart)
                .withReload(reload)
                .withConfirmed(yes)
                .withStageOnly(stageOnly)
                .withAllowDeletes(allowDeletes);
    }

    private int runAll(Driver driver) {
        PrintStream out = new PrintStream(System.out, true, UTF_8);
        int worst = 0;
        for (Path export : exports.stream().distinct().toList()) {
            RunSummary summary = driver.run(export);
            out.println(JsonLines.run(summary));
            worst = ExitCodes.worse(worst, summary.exitCode());
        }
        return worst;
    }

    /** An interrupt ends a run within seconds, and calls its tasks off. A second signal ends the process at once. */
    private static void stopOnSignals(Thread driver) {
        for (String signal : List.of("INT", "TERM")) {
            Signals.register(signal, () -> {
                Signals.registerDefault(signal);
                driver.interrupt();
            });
        }
    }
}
