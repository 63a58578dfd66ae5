package dev.tidemark;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import dev.tidemark.api.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Programs and the window go by codes and remedies, so the engine's words are free to change. */
class CodesTest {
    private static final Path ROOT = Path.of(System.getProperty("tidemark.root"));

    /** What the API keeps for programs that make its records themselves, with the packages left out. */
    private static final Pattern WITHOUT_CODE = Pattern.compile(String.join(
            "|",
            "TidemarkException\\.(needsFix|passing|unavailable)\\(.*",
            "TidemarkException\\.<init>\\(TidemarkException\\$Kind, String, String, Throwable\\)",
            "RunSummary\\$Failure\\.<init>\\(TidemarkException\\$Kind, String, String\\)",
            "CheckReport\\$Finding\\.(warning|failed)\\(String, String, String\\)",
            "CheckReport\\$Finding\\.<init>\\(String, CheckReport\\$Outcome, String, String\\)",
            "RunEvent\\$Warned\\.<init>\\(String\\)",
            "(RunSummary|VerifySummary|Preview)\\.<init>\\(.*(List, RunSummary\\$Failure|String(, long){6}, List, boolean, List|Preview\\$Unload, List)\\)",
            "CommonCode\\.UNSPECIFIED"));

    @Test
    void everyFailureAndWarningHasACode() {
        List<String> codeless = ArchitectureTest.ENGINE.stream()
                .filter(type -> !type.getPackageName().equals("dev.tidemark.api"))
                // The release staged its warnings as texts.
                .filter(type -> !type.getSimpleName().equals("FormatOnePlans"))
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .filter(access -> access.getTargetOwner().getPackageName().equals("dev.tidemark.api"))
                .filter(access -> WITHOUT_CODE
                        .matcher(access.getTarget().getFullName().replaceAll("\\b(java|dev)\\.([a-z]+\\.)+", ""))
                        .matches())
                // This summary has no warnings.
                .filter(access -> !(access.getOrigin().getFullName().contains("Operations.failed(")
                        && access.getTargetOwner().getSimpleName().equals("RunSummary")))
                .map(JavaAccess::getDescription)
                .toList();

        assertThat(codeless).isEmpty();
    }

    /** The others write commands for the system or for gcloud, and S3 has bucket names that end in dashes and letters. */
    @Test
    void onlyWhatWritesACommandSpellsAFlag() throws IOException {
        assertThat(sourcesWith("\"([^\"\\n]*[ (])?--[a-z]"))
                .allMatch(
                        file -> file.matches(
                                "workbench/text/(Flags|Shell)|internal/deploy/.*|.*/(NeededIndex|S3Clients)|internal/service/(Programs|Service|Systemd)"))
                .contains("workbench/text/Flags");
    }

    /** A failed transaction can hand back nothing but a guard's mark in its message. */
    @Test
    void noLogicReadsTheWordsOfAFailure() throws IOException {
        assertThat(sourcesWith("\\.(problem|remedy)\\(\\)\\s*\\.(contains|matches|startsWith|endsWith|equals)\\("))
                .containsExactly("internal/export/publish/Publisher");
    }

    @Test
    void everyDocumentedCodeExists() throws IOException {
        List<String> declared = ArchitectureTest.ENGINE.stream()
                .filter(type -> type.isEnum() && type.isAssignableTo(Code.class))
                .map(JavaClass::reflect)
                .flatMap(type -> Stream.of(type.getEnumConstants()))
                .map(constant -> ((Code) constant).id())
                .toList();
        List<String> documented = Files.readAllLines(ROOT.resolve("docs/codes.md")).stream()
                .filter(line -> line.startsWith("|") && !line.startsWith("| The command line"))
                .flatMap(line -> Pattern.compile("`(\\w+)`").matcher(line).results())
                .map(match -> match.group(1))
                .toList();

        assertThat(documented).hasSizeGreaterThan(100).isSubsetOf(declared);
    }

    private static List<String> sourcesWith(String regex) throws IOException {
        Path sources = ROOT.resolve("src/engine/src/main/java/dev/tidemark");
        Pattern pattern = Pattern.compile(regex);
        List<String> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(sources)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (pattern.matcher(Files.readString(file)).find()) {
                    found.add(sources.relativize(file)
                            .toString()
                            .replace('\\', '/')
                            .replace(".java", ""));
                }
            }
        }
        return found;
    }
}
