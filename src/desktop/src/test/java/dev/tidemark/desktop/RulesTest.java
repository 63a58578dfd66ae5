package dev.tidemark.desktop;

import static dev.tidemark.desktop.text.Texts.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.RunEvent;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.desktop.model.RunState;
import dev.tidemark.desktop.text.Texts;
import dev.tidemark.workbench.history.RunRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javafx.scene.Node;
import org.junit.jupiter.api.Test;

class RulesTest {
    private static final Path ROOT = Path.of(System.getProperty("tidemark.root"));
    private static final JavaClasses WINDOW = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.tidemark.desktop");

    @Test
    void theWindowKeepsOutOfTheEngine() {
        ArchRuleDefinition.noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.tidemark.internal..")
                .check(WINDOW);
    }

    @Test
    void viewModelsTouchNoControl() {
        ArchRuleDefinition.noClasses()
                .that()
                .haveSimpleNameEndingWith("ViewModel")
                .or()
                .resideInAPackage("..desktop.model")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(Node.class)
                .check(WINDOW);
    }

    @Test
    void everyTextThatIsAskedForExists() throws IOException {
        Set<String> asked = new TreeSet<>(matches("fxml", "\"%([\\w.]+)\""));
        asked.addAll(matches("src/desktop/src/main/java", "\\b(?:text|item)\\(\\s*\"([\\w.]+\\w)\""));
        for (String question : matches("src/desktop/src/main/java", "risky\\(\\s*\"([\\w.]+)\"")) {
            Stream.of(".title", ".detail", ".confirm").forEach(part -> asked.add(question + part));
        }
        Map.of(
                        "state",
                        RunState.values(),
                        "kind",
                        RunRecord.Kind.values(),
                        "stage",
                        RunEvent.Stage.values(),
                        "batch",
                        RunEvent.BatchStage.values(),
                        "job",
                        RunEvent.JobState.values(),
                        "verdict",
                        Verdict.Outcome.values(),
                        "difference",
                        VerifySummary.Kind.values())
                .forEach((prefix, constants) -> Stream.of(constants)
                        .forEach(constant ->
                                asked.add(prefix + "." + constant.name().toLowerCase(Locale.ROOT))));
        Stream.of(Remedy.Action.values())
                .filter(action -> action != Remedy.Action.DEBUG)
                .forEach(action -> asked.add("remedy." + action.name().toLowerCase(Locale.ROOT)));
        assertThat(asked).hasSizeGreaterThan(200).isSubsetOf(Texts.BUNDLE.keySet());
    }

    /** The later of the two would silently win. */
    @Test
    void noTextIsGivenTwice() throws IOException {
        assertThat(matches("src/desktop/src/main/resources/dev/tidemark/desktop/text", "(?m)^([\\w.]+)="))
                .hasSize(Texts.BUNDLE.keySet().size())
                .doesNotHaveDuplicates();
    }

    @Test
    void everyTextWithArgumentsCanBeFilled() {
        for (String key : Texts.BUNDLE.keySet()) {
            if (text(key).contains("{0")) {
                assertThat(text(key, 2, 2, 2, 2)).as(key).doesNotContain("{", "}");
            }
        }
    }

    private static List<String> matches(String folder, String pattern) throws IOException {
        List<String> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Pattern.compile(pattern)
                        .matcher(Files.readString(file))
                        .results()
                        .forEach(match -> found.add(match.group(1)));
            }
        }
        return found;
    }
}
