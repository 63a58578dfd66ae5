package dev.tidemark.workbench.operations;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.deploy.CloudJob;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.workbench.yaml.SettingsFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** Writes the files that run an export in the cloud. It contacts no service, and reads no secret. */
public final class Deployments {
    /** What starts the Cloud Run job. */
    public enum Starter {
        CLOUD_SCHEDULER,
        AIRFLOW
    }

    /**
     * @param folder null for one with the job's name in the working folder
     * @param program the class path of the command, which goes into the image
     */
    public record Request(
            Starter starter,
            @Nullable Path folder,
            @Nullable String project,
            @Nullable String region,
            List<Path> program) {}

    /**
     * @param files by their paths in the folder, without the program's
     * @param variables those that the job takes from Secret Manager
     */
    public record Written(
            String job,
            String region,
            Path folder,
            List<String> files,
            List<String> variables,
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
    public Written write(Path export, Request request) {
        CloudJob job =
                new CloudJob(reader.readJob(export), export, home, environment, request.project(), request.region());
        Map<String, String> files = job.files();
        if (request.starter() == Starter.AIRFLOW) {
            files.put(job.id().replace('-', '_') + ".py", job.dag());
        } else {
            files.put("trigger.sh", job.triggerScript());
        }
        Path folder = (request.folder() != null ? request.folder() : Path.of(job.id()))
                .toAbsolutePath()
                .normalize();
        try {
            if (Files.exists(folder) && !(Files.isDirectory(folder) && PathUtils.isEmptyDirectory(folder))) {
                throw CommonCode.ALREADY_EXISTS.needsFix(
                        folder + " exists already.", "Remove it, or name another folder.");
            }
            for (Map.Entry<String, String> file : files.entrySet()) {
                PathUtils.createParentDirectories(folder.resolve(file.getKey()));
                Files.writeString(folder.resolve(file.getKey()), file.getValue());
            }
            copy(request.program(), Files.createDirectory(folder.resolve("lib")));
        } catch (IOException e) {
            throw SettingsFiles.unwritable(folder, e);
        }
        return new Written(
                job.id(), job.region(), folder, List.copyOf(files.keySet()), job.variables(), job.warnings());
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
