package dev.tidemark.internal.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ObjectArrays;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A service of the user's own systemd. */
record Systemd(String id, Programs programs) implements ServiceManager {
    private static final String REMEDY =
            "It needs a login that has a systemd of its own, which sudo and containers lack.";

    /** systemd refuses a program whose path holds a quote, so the path is an argument, which the shell only passes on. */
    private static final String UNIT = """
            # Written by "tidemark schedule install". Put changes into: systemctl --user edit %s
            [Unit]
            Description=Tidemark's scheduled exports

            [Service]
            ExecStart=/bin/sh -c 'exec "$$@"' tidemark %s
            %sRestart=always
            RestartSec=30
            SuccessExitStatus=130
            Nice=5

            [Install]
            WantedBy=default.target
            """;

    @Override
    public String name() {
        return "systemd";
    }

    @Override
    public Path file() {
        return programs.folder("XDG_CONFIG_HOME")
                .orElseGet(() -> programs.userHome().resolve(".config"))
                .resolve("systemd/user/" + unit());
    }

    @Override
    public byte[] describe(List<String> command, Map<String, String> environment) {
        return UNIT.formatted(
                        unit(),
                        // Variables are expanded in a command, and not in the value of another variable.
                        command.stream()
                                .map(word -> quote(word.replace("$", "$$")))
                                .collect(joining(" ")),
                        environment.entrySet().stream()
                                .map(entry -> "Environment=" + quote(entry.getKey() + "=" + entry.getValue()) + "\n")
                                .collect(joining()))
                .getBytes(UTF_8);
    }

    @Override
    public List<String> register() {
        systemctl("daemon-reload");
        systemctl("enable", unit());
        systemctl("restart", unit());
        return List.of("It runs while you are logged in. To keep it running after that: loginctl enable-linger");
    }

    @Override
    public void unregister() {
        systemctl("disable", "--now", unit());
    }

    private String unit() {
        return "tidemark-" + id + ".service";
    }

    private void systemctl(String... arguments) {
        programs.require(REMEDY, "systemctl", ObjectArrays.concat("--user", arguments));
    }

    private static String quote(String word) {
        return '"' + word.replace("\\", "\\\\").replace("\"", "\\\"").replace("%", "%%") + '"';
    }
}
