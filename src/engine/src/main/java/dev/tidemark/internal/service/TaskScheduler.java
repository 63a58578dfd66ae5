package dev.tidemark.internal.service;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.stream.Collectors.joining;
import static org.apache.commons.text.StringEscapeUtils.escapeXml10;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A task of Windows. It starts PowerShell, since a task cannot set a variable, and does so in a console host that has no
 * window: Windows Terminal ignores PowerShell's request to hide, and whoever closed it would end the scheduler.
 */
record TaskScheduler(String id, Path folder, Programs programs) implements ServiceManager {
    private static final String SCHTASKS = "schtasks.exe";
    private static final String REMEDY = "Check that you may create tasks in Task Scheduler.";

    /** Task Scheduler expands %NAME% and $(NAME), the command line ends at ", and PowerShell's text at any quote. */
    private static final Pattern SPECIAL = Pattern.compile("[%$\"'‘’‚‛]|(?<= ) ");

    /** The second trigger starts it again if it has ended. By default a task ends after three days, and on battery. */
    private static final String TASK = """
            <?xml version="1.0" encoding="UTF-16"?>
            <Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
              <RegistrationInfo>
                <Description>Tidemark's scheduled exports</Description>
              </RegistrationInfo>
              <Triggers>
                <LogonTrigger>
                  <UserId>%1$s</UserId>
                </LogonTrigger>
                <TimeTrigger>
                  <StartBoundary>2001-01-01T00:00:00</StartBoundary>
                  <Repetition>
                    <Interval>PT5M</Interval>
                  </Repetition>
                </TimeTrigger>
              </Triggers>
              <Principals>
                <Principal id="User">
                  <UserId>%1$s</UserId>
                  <LogonType>InteractiveToken</LogonType>
                  <RunLevel>LeastPrivilege</RunLevel>
                </Principal>
              </Principals>
              <Settings>
                <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
                <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
                <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
                <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
              </Settings>
              <Actions Context="User">
                <Exec>
                  <Command>%%SystemRoot%%\\System32\\conhost.exe</Command>
                  <Arguments>--headless %%SystemRoot%%\\System32\\WindowsPowerShell\\v1.0\\powershell.exe -NoProfile -NonInteractive -Command "%2$s"</Arguments>
                </Exec>
              </Actions>
            </Task>
            """;

    @Override
    public String name() {
        return "Task Scheduler";
    }

    @Override
    public Path file() {
        return folder.resolve("schedule-task.xml");
    }

    @Override
    public byte[] describe(List<String> command, Map<String, String> environment) {
        String script = environment.entrySet().stream()
                        // A task gets the user's PATH as it is then, and a copy could be longer than a task may be.
                        .filter(entry -> !entry.getKey().equals("PATH"))
                        .map(entry -> "$env:" + entry.getKey() + " = " + quote(entry.getValue()) + "; ")
                        .collect(joining())
                + command.stream().map(TaskScheduler::quote).collect(joining(" ", "& ", ""));
        String domain = programs.variable("USERDOMAIN");
        String user = (domain.isEmpty() ? "" : domain + "\\") + programs.variable("USERNAME");
        return ("\uFEFF" + TASK.formatted(escapeXml10(user), escapeXml10(script))).getBytes(UTF_16LE);
    }

    @Override
    public List<String> register() {
        programs.require(REMEDY, SCHTASKS, "/Create", "/F", "/TN", task(), "/XML", file().toString());
        programs.call(SCHTASKS, "/End", "/TN", task());
        programs.require(REMEDY, SCHTASKS, "/Run", "/TN", task());
        return List.of("It runs while you are logged in.");
    }

    @Override
    public void unregister() {
        if (programs.call(SCHTASKS, "/Query", "/TN", task()).code() == 0) {
            programs.call(SCHTASKS, "/End", "/TN", task());
            programs.require(REMEDY, SCHTASKS, "/Delete", "/F", "/TN", task());
        }
    }

    private String task() {
        return "Tidemark-" + id;
    }

    private static String quote(String word) {
        String quoted = SPECIAL.matcher(word)
                .replaceAll(special -> "'+[char]" + (int) special.group().charAt(0) + "+'");
        return quoted.equals(word) ? "'" + word + "'" : "('" + quoted + "')";
    }
}
