package dev.tidemark.internal.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.apache.commons.text.StringEscapeUtils.escapeXml10;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.support.Backoff;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * An agent of macOS.
 *
 * @param errors takes what the process says before it has opened its log
 */
record Launchd(String id, Path errors, Programs programs, Backoff backoff) implements ServiceManager {
    /** What launchctl ends with while a service that was just removed is still on its way out. */
    private static final int STILL_THERE = 5;

    private static final String REMEDY = "It needs you to be logged in at the Mac itself.";

    private static final String PLIST = """
            <?xml version="1.0" encoding="UTF-8"?>
            <!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
            <plist version="1.0">
            <dict>
              <key>Label</key><string>%s</string>
              <key>ProgramArguments</key>
              <array>
            %s  </array>
              <key>EnvironmentVariables</key>
              <dict>
            %s  </dict>
              <key>StandardErrorPath</key><string>%s</string>
              <key>RunAtLoad</key><true/>
              <key>KeepAlive</key><true/>
              <key>ThrottleInterval</key><integer>30</integer>
            </dict>
            </plist>
            """;

    @Override
    public String name() {
        return "launchd";
    }

    @Override
    public Path file() {
        return programs.userHome().resolve("Library/LaunchAgents/" + label() + ".plist");
    }

    @Override
    public byte[] describe(List<String> command, Map<String, String> environment) {
        return PLIST.formatted(
                        label(),
                        command.stream()
                                .map(word -> "    <string>" + escapeXml10(word) + "</string>\n")
                                .collect(joining()),
                        environment.entrySet().stream()
                                .map(entry -> "    <key>" + escapeXml10(entry.getKey()) + "</key><string>"
                                        + escapeXml10(entry.getValue()) + "</string>\n")
                                .collect(joining()),
                        escapeXml10(errors.toString()))
                .getBytes(UTF_8);
    }

    @Override
    public List<String> register() {
        unregister();
        String domain = domain();
        programs.require(REMEDY, "launchctl", "enable", domain + "/" + label());
        backoff.retries((problem, attempt, delay) -> {}).run(() -> {
            Programs.Reply reply = programs.call("launchctl", "bootstrap", domain, file().toString());
            if (reply.code() != 0) {
                throw ServiceCode.SERVICE_MANAGER.failure(
                        reply.code() == STILL_THERE ? TidemarkException.Kind.PASSING : TidemarkException.Kind.NEEDS_FIX,
                        Programs.refusal("launchctl", reply),
                        REMEDY + " " + Programs.OTHERWISE,
                        null);
            }
        });
        return List.of("It runs while you are logged in.");
    }

    /** A failure says little: the service may not be loaded, or take a moment to end. With its file gone, it ends. */
    @Override
    public void unregister() {
        programs.call("launchctl", "bootout", domain() + "/" + label());
    }

    private String label() {
        return "dev.tidemark.schedule." + id;
    }

    private String domain() {
        return "gui/" + programs.call("id", "-u").text();
    }
}
