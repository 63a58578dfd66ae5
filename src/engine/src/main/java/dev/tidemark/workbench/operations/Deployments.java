package dev.tidemark.workbench.operations;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.deploy.CloudRun;
import dev.tidemark.internal.deploy.Compose;
import dev.tidemark.internal.deploy.Image;
import dev.tidemark.internal.deploy.Vpc;
import dev.tidemark.internal.deploy.Workload;
import dev.tidemark.internal.exportfile.ConnectionsReader;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.workbench.yaml.SettingsFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** Writes the files that run exports on another machine. It contacts no service, and reads no secret. */
public final class Deployments {
    /** The name of a deployment of several files, unless it is given one. */
    public static final String HOME = "home";

    public enum Target {
        /** Cloud Run, where Cloud Scheduler starts the job. */
        CLOUD_RUN,
        /** Cloud Run, where Airflow starts the job. */
        AIRFLOW,
        /** Docker Compose, on any host. */
        COMPOSE
    }

    /** Where on Google Cloud. Null leaves each to its default. */
    public record Cloud(
            @Nullable String project,
            @Nullable String region,
            @Nullable String network,
            @Nullable String subnet,
            @Nullable String vpcConnector) {
        public static final Cloud DEFAULT = new Cloud(null, null, null, null, null);
    }

    /**
     * @param name null for that of the only file, or else {@code home}
     * @param folder null for one with the deployment's name in the working folder
     * @param program the class path of the command, which goes into the image
     */
    public record Request(
            Target target, @Nullable String name, @Nullable Path folder, Cloud cloud, List<Path> program) {}

    /**
     * @param job keeps the schedules on Cloud Run; null if there is none
     * @param service is always on; null if there is none
     * @param files by their paths in the folder, without the program's
     * @param secrets the variables whose values the user has to supply
     * @param plainVariables those whose values are in the files
     */
    public record Written(
            String name,
            @Nullable String job,
            @Nullable String service,
            @Nullable String region,
            Path folder,
            List<String> files,
            List<String> secrets,
            List<String> plainVariables,
            List<Warning> warnings) {}

    private final Home home;
    private final ExportReader reader;
    private final Map<String, String> environment;

    public Deployments(Home home, ExportReader reader, Map<String, String> environment) {
        this.home = home;
        this.reader = reader;
        this.environment = environment;
    }

    /** Refuses a folder that holds anything, which might be an edited script. */
    public Written write(List<Path> exports, Request request) {
        Workload workload = workload(exports, request);
        Image image = new Image(workload, environment);
        CloudRun cloud = cloudRun(workload, image, request).orElse(null);
        Map<String, String> files = cloud == null ? Compose.files(workload, image) : cloud.files();
        if (cloud != null && request.target() == Target.CLOUD_RUN) {
            files.put("trigger.sh", cloud.triggerScript());
        } else if (cloud != null && cloud.job().isPresent()) {
            files.put(workload.id().replace('-', '_') + ".py", cloud.dag());
        }
        Path folder = requireNonNullElse(request.folder(), Path.of(workload.id()))
                .toAbsolutePath()
                .normalize();
        Written written = new Written(
                workload.name(),
                cloud == null ? null : cloud.job().orElse(null),
                cloud == null ? workload.id() : cloud.service().orElse(null),
                cloud == null ? null : cloud.region(),
                folder,
                List.copyOf(files.keySet()),
                image.secrets(),
                List.copyOf(image.plainVariables().keySet()),
                Stream.concat(workload.warnings().stream(), cloud == null ? Stream.empty() : cloud.warnings().stream())
                        .toList());
        save(folder, files, request.program());
        return written;
    }

    /** The running program. An installed Tidemark has only an index of its jars on the class path, and names their folder. */
    public static List<Path> program() {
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

    private Workload workload(List<Path> exports, Request request) {
        String name = request.name();
        if (exports.isEmpty()) {
            throw CommonCode.NOT_FOUND.needsFix(
                    "There is no export in " + home.exports() + ".", "Name an export file, or create one first.");
        } else if (name != null && name.isBlank()) {
            throw CommonCode.INVALID_OPTION.needsFix("The deployment's name is empty.", "Write one such as shop-prod.");
        }
        return new Workload(
                requireNonNullElse(name, nameOf(exports)),
                exports.stream()
                        .map(file ->
                                new Workload.Part(file, reader.readJob(file), ConnectionsReader.filesFor(file, home)))
                        .toList(),
                request.target() == Target.COMPOSE);
    }

    private static String nameOf(List<Path> exports) {
        return exports.size() == 1 ? ExportReader.nameOf(exports.get(0)) : HOME;
    }

    private static Optional<CloudRun> cloudRun(Workload workload, Image image, Request request) {
        Cloud cloud = request.cloud();
        if (request.target() != Target.COMPOSE) {
            return Optional.of(new CloudRun(
                    workload,
                    image,
                    cloud.project(),
                    cloud.region(),
                    new Vpc(cloud.network(), cloud.subnet(), cloud.vpcConnector())));
        } else if (!cloud.equals(Cloud.DEFAULT)) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "A project, a region and a VPC are for Cloud Run.", "Leave them out for Compose.");
        }
        return Optional.empty();
    }

    private static void save(Path folder, Map<String, String> files, List<Path> program) {
        try {
            if (Files.exists(folder) && !(Files.isDirectory(folder) && PathUtils.isEmptyDirectory(folder))) {
                throw CommonCode.ALREADY_EXISTS.needsFix(
                        folder + " exists already.", "Remove it, or name another folder.");
            }
            for (Map.Entry<String, String> file : files.entrySet()) {
                PathUtils.createParentDirectories(folder.resolve(file.getKey()));
                Files.writeString(folder.resolve(file.getKey()), file.getValue());
            }
            copy(program, Files.createDirectory(folder.resolve("lib")));
        } catch (IOException e) {
            throw SettingsFiles.unwritable(folder, e);
        }
    }

    private static void copy(List<Path> program, Path lib) throws IOException {
        for (Path part : program) {
            if (Files.isDirectory(part)) {
                PathUtils.copyDirectory(part, lib, StandardCopyOption.REPLACE_EXISTING);
            } else if (!String.valueOf(part.getFileName()).matches("(duckdb|javafx)[_-].*")) {
                // A job has neither a window nor a DuckDB file, and those two are half of the program.
                Files.copy(part, lib.resolve(part.getFileName()), StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }
}
