package dev.tidemark.installer;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.file.PathUtils;

/** The app image far from the checkout, on a machine that seems to have no Java. */
final class CopiedImage {
    /** What the command's script needs. */
    private static final List<String> PROGRAMS = List.of("bash", "readlink", "locale");

    private static final List<String> OFF_THE_NETWORK =
            List.of("NO_GCE_CHECK", "GCE_METADATA_HOST", "GOOGLE_CLOUD_PROJECT", "AWS_EC2_METADATA_DISABLED");

    private final Path root;
    private final Path path;

    CopiedImage(Path folder, String name) throws IOException {
        root = folder.resolve(name);
        Path built = Path.of(System.getProperty("tidemark.root"), "installer/target", Platform.LINUX.imageName());
        PathUtils.copyDirectory(built, root, StandardCopyOption.COPY_ATTRIBUTES);
        path = Files.createDirectory(folder.resolve("path"));
        for (String program : PROGRAMS) {
            Path usual = Path.of("/usr/bin", program);
            Files.copy(Files.exists(usual) ? usual : Path.of("/bin", program), path.resolve(program));
        }
        Files.createSymbolicLink(path.resolve("tidemark"), Platform.LINUX.command(root));
    }

    Path file(String name) {
        return root.resolve(name);
    }

    /** Starts the command through a link, as a package has it, and returns its output if it succeeds. */
    String tidemark(Path user, String... arguments) throws IOException, InterruptedException {
        return output(program(user, path.resolve("tidemark"), arguments));
    }

    /** @param user the working folder and {@code HOME}, which also takes Tidemark's home */
    ProcessBuilder program(Path user, Path program, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Lists.asList(program.toString(), arguments))
                .directory(user.toFile())
                .redirectOutput(Files.createTempFile(user, "out", "").toFile())
                .redirectError(Files.createTempFile(user, "err", "").toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().retainAll(OFF_THE_NETWORK);
        assertThat(environment).containsOnlyKeys(OFF_THE_NETWORK);
        environment.put("PATH", path.toString());
        environment.put("HOME", user.toString());
        environment.put("TIDEMARK_HOME", user.resolve("home").toString());
        return builder;
    }

    static String output(ProcessBuilder builder) throws IOException, InterruptedException {
        Process process = builder.start();
        try {
            assertThat(process.waitFor(3, TimeUnit.MINUTES)).as(errors(builder)).isTrue();
            String out = Files.readString(builder.redirectOutput().file().toPath());
            assertThat(process.exitValue()).as("%s%s", out, errors(builder)).isZero();
            return out;
        } finally {
            process.destroyForcibly();
        }
    }

    static String errors(ProcessBuilder builder) throws IOException {
        return Files.readString(builder.redirectError().file().toPath());
    }
}
