package dev.tidemark.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.tidemark.api.Warning;
import dev.tidemark.cli.output.Line;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.operations.Deployments;
import dev.tidemark.workbench.text.JsonLines;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "deploy", description = "Write the files that run an export as a job on Google Cloud.")
final class DeployCommand implements Runnable {
    private final Invocation session;
    private Deployments.Starter starter = Deployments.Starter.CLOUD_SCHEDULER;

    @Spec
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "TARGET", description = "cloud-run, started by Cloud Scheduler, or airflow.")
    void target(String target) {
        // Judged while the line is parsed, so that a name in its place is not taken for a missing export.
        starter = switch (target) {
            case "cloud-run" -> Deployments.Starter.CLOUD_SCHEDULER;
            case "airflow" -> Deployments.Starter.AIRFLOW;
            default ->
                throw new ParameterException(spec.commandLine(), "TARGET is cloud-run or airflow, and not " + target);
        };
    }

    @Parameters(index = "1", paramLabel = "EXPORT", description = "An export file, or the name of one in the home.")
    private String name;

    @Option(names = "--folder", paramLabel = "FOLDER", description = "Where the files go. It must be new or empty.")
    private @Nullable Path folder;

    @Option(names = "--project", paramLabel = "ID", description = "The job's project, if not the billing project.")
    private @Nullable String project;

    @Option(names = "--region", paramLabel = "REGION", description = "The job's region, if not that of the location.")
    private @Nullable String region;

    DeployCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public void run() {
        Deployments.Request request = new Deployments.Request(starter, folder, project, region, classPath());
        Path file = session.workbench().exports().find(name).file();
        Deployments.Written written = session.workbench().deployments().write(file, request);
        String export = Exports.nameOf(file);
        written.warnings().forEach(warning -> session.terminal().warn(export, warning));
        session.print(
                () -> {
                    ObjectNode line = JsonLines.about(export)
                            .put("job", written.job())
                            .put("region", written.region())
                            .put("folder", written.folder().toString());
                    line.set("files", JsonLines.value(written.files()));
                    line.set("variables", JsonLines.value(written.variables()));
                    return line.set("warnings", JsonLines.value(Warning.messages(written.warnings())));
                },
                () -> steps(written));
    }

    private static List<Line> steps(Deployments.Written written) {
        String secrets =
                written.variables().isEmpty() ? "" : ", and asks for " + String.join(", ", written.variables());
        String starter = written.files().get(written.files().size() - 1);
        return List.of(
                Line.of("Wrote ")
                        .and(Line.Style.STRONG, written.folder().toString())
                        .and(". Read its scripts, and there run:"),
                step("bash roles.sh", "turns on the APIs, makes the service account with its roles" + secrets),
                step("bash job.sh", "builds the image, and makes the job " + written.job() + " in " + written.region()),
                starter.endsWith(".py")
                        ? Line.of("Then put " + starter + " into Airflow's folder of DAGs.")
                        : step("bash " + starter, "has Cloud Scheduler start it"));
    }

    private static Line step(String command, String effect) {
        return Line.of("  " + Strings.padEnd(command, 17, ' ')).and(Line.Style.FAINT, "# " + effect);
    }

    /** An installed Tidemark has only an index of its jars on the class path, and names their folder. */
    private static List<Path> classPath() {
        String libraries = System.getProperty("tidemark.libraries");
        if (libraries != null) {
            return FileUtils.listFiles(new File(libraries), new String[] {"jar"}, false).stream()
                    .map(File::toPath)
                    .toList();
        }
        return Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(System.getProperty("java.class.path"))
                .map(Path::of)
                .toList();
    }
}
