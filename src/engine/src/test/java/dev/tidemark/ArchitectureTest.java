package dev.tidemark;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.tidemark.internal.spi.ConnectorTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    static final JavaClasses ENGINE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("testkit"))
            .importPackages("dev.tidemark");

    /** From the top. A package may import those in later rows. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("workbench"),
            List.of("internal.wiring"),
            List.of("internal.follow", "internal.deploy"),
            List.of("internal.unload", "internal.service"),
            List.of("internal.export", "internal.connector", "internal.exportfile"),
            List.of("internal.status"),
            List.of("internal.table"),
            List.of("internal.spi"),
            List.of("internal.schema", "internal.home"),
            List.of("internal.settings"),
            List.of("internal.secret"),
            List.of("internal.document"),
            List.of("internal.support"),
            List.of("api"));

    @Test
    void importsRunDownward() {
        List<String> notBelow = new ArrayList<>();
        for (List<String> layer : LAYERS) {
            notBelow.addAll(layer);
            for (String name : layer) {
                String[] forbidden = Stream.concat(
                                Stream.of("dev.tidemark"),
                                notBelow.stream()
                                        .filter(other -> !other.equals(name))
                                        .map(ArchitectureTest::within))
                        .toArray(String[]::new);
                noClasses()
                        .that()
                        .resideInAPackage(within(name))
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(forbidden)
                        .check(ENGINE);
            }
        }
        classes()
                .should()
                .resideInAnyPackage(Stream.concat(
                                Stream.of("dev.tidemark"), notBelow.stream().map(ArchitectureTest::within))
                        .toArray(String[]::new))
                .check(ENGINE);
    }

    /** Its line in the registration is all that the rest knows of it. */
    @Test
    void nothingOutsideASourceOrADestinationNamesIt() {
        assertThat(ConnectorTypes.all()).isNotEmpty().allSatisfy(type -> {
            String own = type.getClass().getPackageName() + "..";
            noClasses()
                    .that()
                    .resideOutsideOfPackage(own)
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(own)
                    .check(ENGINE);
        });
    }

    @Test
    void onlyTheWiringAndTheWorkbenchKnowConnectors() {
        noClasses()
                .that()
                .resideOutsideOfPackages(within("internal.connector"), within("internal.wiring"), within("workbench"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(within("internal.connector"))
                .check(ENGINE);
        slices().matching("..connector.(*)..").should().beFreeOfCycles().check(ENGINE);
    }

    @ParameterizedTest
    @CsvSource({
        "com.google.cloud.bigquery, bigquery",
        "com.google.cloud.storage, gcs",
        "com.google.firestore, firestore",
        "com.google.cloud.firestore, firestore",
        "org.elasticsearch, elasticsearch",
        "software.amazon.awssdk.services, s3",
        "software.amazon.awssdk.http.auth, aws",
        "org.duckdb, duckdb"
    })
    void aVendorsTypesStayInItsConnector(String vendor, String connector) {
        noClasses()
                .that()
                .resideOutsideOfPackage(within("internal.connector." + connector))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(vendor + "..")
                .check(ENGINE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"export", "table", "settings"})
    void theJobsOfALayerHaveNoCycles(String layer) {
        slices().matching("dev.tidemark.internal." + layer + ".(*)..")
                .should()
                .beFreeOfCycles()
                .check(ENGINE);
    }

    @Test
    void theApiNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage(within("api"))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("java..", "org.jspecify..", within("api"))
                .check(ENGINE);
    }

    private static String within(String name) {
        return "dev.tidemark." + name + "..";
    }
}
