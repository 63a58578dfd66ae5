package dev.tidemark.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Warning;
import dev.tidemark.cli.output.Line;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.operations.Deployments;
import dev.tidemark.workbench.text.JsonLines;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "deploy", description = "Write the files that keep exports running on Google Cloud, or on any host.")
final class DeployCommand implements Runnable {
    private final Invocation session;
    private Deployments.Target target = Deployments.Target.CLOUD_RUN;

    @Spec
    private CommandSpec spec;

    @Parameters(
            index = "0",
            paramLabel = "TARGET",
            description = "cloud-run, airflow (which starts Cloud Run), or compose.")
    void target(String name) {
        // Judged while the line is parsed, so that a name in its place is not taken for a missing export.
        target = switch (name) {
            case "cloud-run" -> Deployments.Target.CLOUD_RUN;
            case "airflow" -> Deployments.Target.AIRFLOW;
            case "compose" -> Deployments.Target.COMPOSE;
            default ->
                throw new ParameterException(
                        spec.commandLine(), "TARGET is cloud-run, airflow or compose, and not " + name);
        };
    }

    @Parameters(
            index = "1..*",
            paramLabel = "EXPORT",
            description = "An export file, or the name of one in the home. Left out: the whole home.")
    private List<String> exports = new ArrayList<>();

    @Option(names = "--all", description = "Take every export in the home.")
    private boolean all;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "Name it after this, such as shop-staging, and not after the export.")
    private @Nullable String name;

    @Option(names = "--folder", paramLabel = "FOLDER", description = "Where the files go. It must be new or empty.")
    private @Nullable Path folder;

    @Option(names = "--project", paramLabel = "ID", description = "Cloud Run's project, if not the billing project.")
    private @Nullable String project;

    @Option(names = "--region", paramLabel = "REGION", description = "Cloud Run's region, if not that of the location.")
    private @Nullable String region;

    @Option(names = "--network", paramLabel = "VPC", description = "Reach private addresses through this VPC network.")
    private @Nullable String network;

    @Option(names = "--subnet", paramLabel = "SUBNET", description = "Its subnet, if that has not the network's name.")
    private @Nullable String subnet;

    @Option(names = "--vpc-connector", paramLabel = "NAME", description = "Reach them through this connector instead.")
    private @Nullable String vpcConnector;

    DeployCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public void run() {
        Deployments.Written written = session.workbench()
                .deployments()
                .write(
                        files(),
                        new Deployments.Request(
                                target,
                                // The home's name must not change when its second export is added.
                                name == null && exports.isEmpty() ? Deployments.HOME : name,
                                folder,
                                new Deployments.Cloud(project, region, network, subnet, vpcConnector),
                                Deployments.program()));
        written.warnings().forEach(warning -> session.terminal().warn(written.name(), warning));
        session.print(() -> json(written), () -> steps(written));
    }

    private List<Path> files() {
        Exports home = session.workbench().exports();
        if (exports.isEmpty()) {
            return Exports.files(home.folder());
        } else if (all) {
            throw CommonCode.INVALID_OPTION.needsFix("--all cannot be used together with names.", "Keep one.");
        }
        return exports.stream()
                .map(home::find)
                .map(DeployCommand::wholeFile)
                .distinct()
                .toList();
    }

    private static Path wholeFile(ExportRef ref) {
        if (ref.member() != null) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    ref.name() + " is one member of a file, and a file is deployed whole.",
                    "Name " + Exports.nameOf(ref.file()) + ". Members that are not to run can be paused in it.");
        }
        return ref.file();
    }

    private static ObjectNode json(Deployments.Written written) {
        ObjectNode line = JsonLines.about(written.name())
                .put("job", written.job())
                .put("service", written.service())
                .put("region", written.region())
                .put("folder", written.folder().toString());
        line.set("files", JsonLines.value(written.files()));
        line.set("variables", JsonLines.value(written.secrets()));
        line.set("plainVariables", JsonLines.value(written.plainVariables()));
        return line.set("warnings", JsonLines.value(Warning.messages(written.warnings())));
    }

    private List<Line> steps(Deployments.Written written) {
        Line wrote = Line.of("Wrote ").and(Line.Style.STRONG, written.folder().toString());
        String secrets = String.join(", ", written.secrets());
        if (target == Deployments.Target.COMPOSE) {
            return List.of(
                    wrote.and(". Read its compose.yaml, and copy it to the host."),
                    Line.of("There set GOOGLE_APPLICATION_CREDENTIALS" + (secrets.isEmpty() ? "" : ", " + secrets)
                            + ", and run:"),
                    Line.of("  docker compose up --detach --build"));
        }
        String made = Joiner.on(" and ")
                .skipNulls()
                .join(
                        written.job() == null ? null : "the job " + written.job(),
                        written.service() == null ? null : "the service " + written.service());
        List<Line> steps = new ArrayList<>(List.of(
                wrote.and(". Read its scripts, and there run:"),
                step(
                        "bash roles.sh",
                        "turns on the APIs, makes the service account with its roles"
                                + (secrets.isEmpty() ? "" : ", and asks for " + secrets)),
                step("bash job.sh", "builds the image, and makes " + made + " in " + written.region())));
        if (written.job() != null) {
            steps.add(
                    target == Deployments.Target.AIRFLOW
                            ? Line.of("Then put " + Iterables.getLast(written.files())
                                    + " into Airflow's folder of DAGs.")
                            : step("bash trigger.sh", "has Cloud Scheduler start the job"));
        }
        return steps;
    }

    private static Line step(String command, String effect) {
        return Line.of("  " + Strings.padEnd(command, 17, ' ')).and(Line.Style.FAINT, "# " + effect);
    }
}
