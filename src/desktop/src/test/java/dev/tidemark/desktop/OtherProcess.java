package dev.tidemark.desktop;

import dev.tidemark.api.RunOptions;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.secrets.Keychain;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs an export in a process of its own, as the command line does. */
public final class OtherProcess {
    private OtherProcess() {}

    public static void main(String[] arguments) {
        System.exit(Workbench.open(System.getenv(), Keychain.none())
                .operations()
                .run(ExportRef.of(Path.of(arguments[0])), RunOptions.DEFAULT, event -> {})
                .exitCode());
    }

    /** With the collector and compiler settings of this JVM. */
    static Process start(Desk desk, Class<?> program, String argument) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-XX:"))
                .forEach(command::add);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), program.getName(), argument));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("TIDEMARK_HOME", desk.workbench().home().toString());
        return builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    }
}
