package dev.tidemark.internal.unload;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.CheckReport.Finding;
import dev.tidemark.internal.spi.result.Results;
import dev.tidemark.internal.spi.store.StoreCode;
import dev.tidemark.internal.spi.store.StoreRole;
import dev.tidemark.internal.support.CheckSteps;
import dev.tidemark.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds, without writing, what a run of an unload would be refused. */
public final class UnloadCheck {
    private static final String SOURCE = "BigQuery";
    private static final String LOCATIONS = "Locations";

    private final UnloadSession session;
    private Optional<String> location = Optional.empty();

    public UnloadCheck(UnloadSession session) {
        this.session = session;
    }

    public CheckReport check() {
        List<Finding> findings = new ArrayList<>();
        findings.addAll(CheckSteps.all(SOURCE, this::source));
        List<Finding> target = session.folder().check();
        findings.addAll(target);
        if (target.stream().noneMatch(finding -> finding.outcome() == CheckReport.Outcome.FAILED)) {
            findings.addAll(CheckSteps.all(LOCATIONS, this::locations));
            findings.addAll(CheckSteps.all(StoreRole.TARGET_SUBJECT, this::contents));
        }
        return new CheckReport(session.unload().name(), findings);
    }

    private List<Finding> source() {
        UnloadPreview dryRun = new UnloadPreview(session);
        Results.Plan plan = dryRun.plan();
        location = Optional.of(plan.location());
        List<Finding> findings = new ArrayList<>();
        findings.add(Finding.ok(
                SOURCE,
                "Signed in. The result has " + Words.count(plan.fields().size(), "column") + ", and is in "
                        + plan.location() + "."));
        dryRun.warnings().forEach(warning -> findings.add(Finding.warning("Settings", warning)));
        dryRun.overLimit().ifPresent(refusal -> findings.add(Finding.failed("Cost", refusal)));
        findings.addAll(session.results().check(plan));
        return findings;
    }

    private List<Finding> locations() {
        return location
                .flatMap(rows -> session.folder()
                        .location()
                        .filter(bucket -> !bucket.equalsIgnoreCase(rows))
                        .map(bucket -> Finding.warning(
                                StoreCode.LOCATION_MISMATCH,
                                LOCATIONS,
                                "The data is in " + rows + " and the bucket in " + bucket
                                        + ", so it leaves its location and Google may charge for the transfer.",
                                "Use a bucket in " + rows + ".")))
                .stream()
                .toList();
    }

    private List<Finding> contents() {
        return session.output().inspect(session.unload().target().mode()).stream()
                .map(warning -> Finding.warning(
                        UnloadCode.OTHER_FILES,
                        StoreRole.TARGET_SUBJECT,
                        warning.message(),
                        "Move them away, or choose another folder."))
                .toList();
    }
}
