package dev.tidemark.internal.connector.bigquery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.api.CheckReport.Outcome;
import dev.tidemark.testkit.google.GoogleServer;
import dev.tidemark.testkit.google.LoggedRequest;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksTest extends StandInFixture {
    @AfterEach
    void nothingWasWritten() {
        assertThat(server.requests()).noneMatch(LoggedRequest::writes);
    }

    @Test
    void allIsWell() {
        server.execute("CREATE TABLE raw.orders (n INT64)");
        assertThat(warehouse.check("us")).extracting(Finding::outcome).containsOnly(Outcome.OK);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bigquery.jobs.create",
                "bigquery.datasets.get",
                "bigquery.tables.create",
                "bigquery.tables.get",
                "bigquery.tables.getData",
                "bigquery.tables.update",
                "bigquery.tables.updateData",
                "bigquery.tables.delete"
            })
    void aMissingPermissionIsNamedWithARole(String permission) {
        server.execute("CREATE TABLE raw.another (n INT64)");
        server.deny(permission);
        assertThat(findings(Outcome.FAILED, null))
                .singleElement()
                .asString()
                .contains(permission + " ", "roles/bigquery.");
    }

    @Test
    void aDatasetsAccessListIsNotAskedFor() {
        server.deny("bigquery.datasets.getIamPolicy");
        assertThat(findings(Outcome.FAILED, null)).isEmpty();
    }

    @Test
    void severalMissingPermissionsAreAllNamed() {
        server.execute("CREATE TABLE raw.orders (n INT64)");
        List<String> denied = List.of("bigquery.jobs.create", "bigquery.tables.getData", "bigquery.tables.delete");
        denied.forEach(server::deny);
        assertThat(findings(Outcome.FAILED, null)).hasSize(3).asString().contains(denied);
    }

    @Test
    void saysWhatAnEmptyDatasetLeavesUntested() {
        assertThat(findings(Outcome.OK, null)).anyMatch(text -> text.matches("Not tested.*tables.updateData.*"));
    }

    @Test
    void namesBothLocationsOfDatasetAndBucket() {
        useDatasetInEurope();
        settings.workDataset = "europe";
        assertThat(findings(Outcome.WARNING, "US")).singleElement().asString().contains("in EU", "in US");
    }

    @Test
    void namesBothLocationsOfDatasetAndWorkDataset() {
        useDatasetInEurope();
        assertThat(findings(Outcome.FAILED, null)).singleElement().asString().contains("in EU", "in US", "workDataset");
    }

    @Test
    void aMissingDatasetFailsUnlessItCanBeCreated() {
        settings.dataset = "fresh";
        assertThat(findings(Outcome.FAILED, null)).singleElement().asString().contains("fresh does not exist");
        settings.location = "US";
        assertThat(findings(Outcome.FAILED, null)).isEmpty();
        assertThat(findings(Outcome.OK, null)).anyMatch(text -> text.contains("fresh will be created in US"));

        // That it is still to be created also shows that the checks before made nothing.
        server.deny("bigquery.datasets.create");
        assertThat(findings(Outcome.FAILED, null))
                .singleElement()
                .asString()
                .contains("bigquery.datasets.create", "roles/bigquery.user");
    }

    private void useDatasetInEurope() {
        server.createDataset(GoogleServer.PROJECT, "europe", "EU");
        settings.dataset = "europe";
    }

    private List<String> findings(Outcome outcome, String bucketLocation) {
        return open().check(bucketLocation).stream()
                .filter(finding -> finding.outcome() == outcome)
                .map(finding -> finding.detail() + " " + finding.remedy())
                .toList();
    }
}
