package dev.tidemark.internal.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.Impatient;
import dev.tidemark.internal.home.Home;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** The system's programs are scripts that note how they were called. Nothing else is on the PATH. */
@DisabledOnOs(OS.WINDOWS)
class ServiceTest {
    private static final String AWKWARD = "it's \"100%h\"  $HOME ${A} <&> `b` \\n;";

    private final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path folder;

    private Path home;
    private Path launcher;

    @BeforeEach
    void standInForTheSystem() throws IOException {
        home = folder.resolve("home " + AWKWARD);
        launcher = folder.resolve("app " + AWKWARD).resolve("tidemark");
        environment.putAll(Map.of(
                "HOME", folder.toString(),
                "PATH", Files.createDirectory(folder.resolve("bin")).toString(),
                "USERDOMAIN", "R&D",
                "USERNAME", "o'neil",
                "ES_PASSWORD", "classified",
                "TIDEMARK_SECRET_KEY", "classified"));
        for (String name : List.of("systemctl", "launchctl", "schtasks.exe")) {
            program(name, "");
        }
        program("id", "echo 501");
    }

    @Test
    void systemdIsToldToStartAndToStop() throws IOException {
        Service service = service("Linux");
        String unit = service.file().getFileName().toString();

        assertThat(service.install(launcher)).singleElement().asString().contains("enable-linger");
        assertThat(service.file()).hasParentRaw(folder.resolve(".config/systemd/user"));
        assertThat(Files.readString(service.file()))
                .contains("/app it's \\\"100%%h\\\"  $$HOME $${A} <&> `b` \\\\n;/tidemark\" \"schedule\" \"--service\"")
                .contains("/home it's \\\"100%%h\\\"  $HOME ${A} <&> `b` \\\\n;\"\n");
        assertThat(service.uninstall()).isTrue();

        assertThat(calls())
                .containsExactly(
                        "--user daemon-reload",
                        "--user enable " + unit,
                        "--user restart " + unit,
                        "--user disable --now " + unit);
    }

    @Test
    void systemdItselfReadsTheUnitAsMeant() throws Exception {
        Optional<Path> analyze = new Programs(System.getenv()).find("systemd-analyze");
        assumeTrue(analyze.isPresent(), "systemd-analyze is not installed");
        Service service = service("Linux");
        service.install(launcher);

        // It only reads files. At this level it prints each unit as it was understood.
        ProcessBuilder verify = new ProcessBuilder(
                        analyze.get().toString(),
                        "verify",
                        "--man=no",
                        service.file().toString())
                .redirectErrorStream(true);
        verify.environment().put("SYSTEMD_LOG_LEVEL", "debug");
        Process process = verify.start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);

        assertThat(process.waitFor()).as(said).isZero();
        assertThat(said).doesNotContain(service.file() + ":").contains("Environment: TIDEMARK_HOME=" + home + "\n");
    }

    @Test
    void launchdGetsEachWordAsItIs() throws Exception {
        Service service = service("Mac OS X");
        service.install(launcher);
        Path file = service.file();
        String label = texts(file, "//key[.='Label']/following-sibling::*[1]").get(0);

        assertThat(file).isEqualTo(folder.resolve("Library/LaunchAgents/" + label + ".plist"));
        assertThat(texts(file, "/plist/dict/array/string"))
                .containsExactly(launcher.toString(), "schedule", "--service", file.toString());
        assertThat(texts(file, "/plist/dict/dict/*"))
                .containsExactly("PATH", environment.get("PATH"), "TIDEMARK_HOME", home.toString());
        assertThat(calls())
                .containsSubsequence(
                        "bootout gui/501/" + label, "enable gui/501/" + label, "bootstrap gui/501 " + file);
    }

    @Test
    void taskSchedulerGetsNothingThatItOrPowerShellWouldExpand() throws Exception {
        Service service = service("Windows 11");
        service.install(Path.of("/A & B/it's ’100%TEMP%’ $(x)/tidemark.exe"));
        String arguments = texts(service.file(), "//Exec/Arguments").get(0);

        assertThat(texts(service.file(), "//Exec/Command")).containsExactly("%SystemRoot%\\System32\\conhost.exe");

        assertThat(texts(service.file(), "//UserId")).containsOnly("R&D\\o'neil");
        assertThat(arguments)
                .contains("; & ('/A & B/it'+[char]39+'s '+[char]8217+'100'+[char]37+'TEMP'+[char]37+''+[char]8217+' '"
                        + "+[char]36+'(x)/tidemark.exe') 'schedule' '--service' ('")
                .matches(
                        "--headless %SystemRoot%\\S+powershell.exe [^\"%$]* -Command \"\\$env:TIDEMARK_HOME = [^\"%$]*\"");
        assertThat(calls()).map(call -> call.split(" ", -1)[0]).containsExactly("/Create", "/End", "/Run");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Linux", "Mac OS X", "Windows 11"})
    void holdsNoSecretAndLeavesNothingBehind(String system) throws IOException {
        Service service = service(system);
        assertThat(service.uninstall()).isFalse();
        assertThat(calls()).isEmpty();

        service.install(launcher);
        service.install(launcher);
        assertThat(service.isInstalled()).isTrue();
        assertThat(new String(Files.readAllBytes(service.file()), UTF_8).replace("\0", ""))
                .contains("TIDEMARK_HOME")
                .doesNotContain("classified");

        assertThat(service.uninstall()).isTrue();
        assertThat(service.file()).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Linux", "Mac OS X", "Windows 11"})
    void aRefusalLeavesThingsAsTheyWere(String system) throws IOException {
        Service service = service(system);
        service.install(launcher);
        byte[] earlier = Files.readAllBytes(service.file());
        for (String name : List.of("systemctl", "launchctl", "schtasks.exe")) {
            program(name, "echo Not today >&2; exit 1");
        }

        assertThatThrownBy(() -> service.install(folder.resolve("other")))
                .hasMessageContainingAll("Not today.", "schedule --once");
        assertThat(service.file()).hasBinaryContent(earlier);

        Files.delete(service.file());
        assertThatThrownBy(() -> service.install(launcher)).hasMessageContaining("Not today.");
        assertThat(service.isInstalled()).isFalse();
    }

    @Test
    void eachHomeHasItsOwnService() {
        assertThat(new Service(new Home(folder), environment, "Linux", Impatient.BACKOFF).file())
                .isNotEqualTo(service("Linux").file());
    }

    @Test
    void refusesWhatCannotWork() throws IOException {
        Service service = service("Linux");
        assertThatThrownBy(() -> service.install(folder.resolve("a\nExecStart=b")))
                .hasMessageContaining("line break");
        assertThatThrownBy(() -> service("Mac OS X").install(Path.of("/private/AppTranslocation/1/tidemark")))
                .hasMessageContaining("Applications");
        Files.delete(folder.resolve("bin/systemctl"));
        assertThatThrownBy(() -> service.install(launcher)).hasMessageContaining("systemctl is not on the PATH");
        assertThat(service.isInstalled()).isFalse();
    }

    private Service service(String system) {
        return new Service(new Home(home), environment, system, Impatient.BACKOFF);
    }

    private void program(String name, String body) throws IOException {
        Path script = folder.resolve("bin").resolve(name);
        Files.writeString(script, "#!/bin/sh\nprintf '%s\\n' \"$*\" >> \"${0%/*}/calls\"\n" + body + "\n");
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }

    private List<String> calls() throws IOException {
        Path calls = folder.resolve("bin/calls");
        return Files.exists(calls) ? Files.readAllLines(calls) : List.of();
    }

    private static List<String> texts(Path xml, String path) throws Exception {
        DocumentBuilder parser = DocumentBuilderFactory.newInstance().newDocumentBuilder();
        // Or it would fetch Apple's DTD.
        parser.setEntityResolver((publicId, systemId) -> new InputSource(new StringReader("")));
        NodeList nodes = (NodeList) XPathFactory.newInstance()
                .newXPath()
                .evaluate(path, parser.parse(xml.toFile()), XPathConstants.NODESET);
        return IntStream.range(0, nodes.getLength())
                .mapToObj(index -> nodes.item(index).getTextContent())
                .toList();
    }
}
