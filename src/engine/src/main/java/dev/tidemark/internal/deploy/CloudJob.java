package dev.tidemark.internal.deploy;

import static dev.tidemark.internal.deploy.Language.PYTHON;
import static dev.tidemark.internal.deploy.Language.SHELL;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.anyascii.AnyAscii;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.Cadence;
import dev.tidemark.internal.settings.Grant;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.Schedule;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One export as a Cloud Run job, and the text of the files that set it up. */
public final class CloudJob {
    private static final Schedule DAILY = new Schedule(new Cadence.Cron("0 6 * * *"), false, null, null);
    private static final String REGION = "[a-z]+-[a-z]+\\d+";

    private final Job job;
    private final List<Grant> grants;
    private final List<Trigger> triggers;
    private final PortableHome home;
    private final String project;
    private final String region;

    /**
     * @param project null for the one that pays for the export's queries
     * @param region null for one at the dataset's location
     */
    public CloudJob(
            Job job,
            Path file,
            Home home,
            Map<String, String> environment,
            @Nullable String project,
            @Nullable String region) {
        this.job = job;
        this.grants = Grants.neededBy(job);
        this.triggers = Trigger.of(requireNonNullElse(job.unattended().schedule(), DAILY));
        this.home = new PortableHome(job, file, home, environment);
        this.project = project != null ? project : payer(job);
        this.region = region != null ? region : regionAt(location(job));
        if (!this.project.matches("([a-z0-9.-]+:)?[a-z][a-z0-9-]*")) {
            throw CommonCode.INVALID_OPTION.needsFix(project + " is no project.", "Write its id, such as shop-dwh.");
        } else if (!this.region.matches(REGION)) {
            throw CommonCode.INVALID_OPTION.needsFix(region + " is no region.", "Write one such as europe-west1.");
        }
    }

    /** It names the service account too, which may have 30 characters. */
    public String id() {
        String slug =
                AnyAscii.transliterate(job.name()).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        return slug.equals(job.name()) && slug.matches("[a-z0-9-]{0,20}[a-z0-9]")
                ? "tidemark-" + slug
                : CharMatcher.is('-').collapseFrom("tidemark-" + Ascii.truncate(slug, 14, "") + "-", '-')
                        + Words.digest(job.name(), 6);
    }

    public String region() {
        return region;
    }

    public List<String> variables() {
        return home.variables();
    }

    /** What the files leave to the user. */
    public List<Warning> warnings() {
        List<Warning> warnings = new ArrayList<>();
        if (job.unattended().schedule() == null) {
            warnings.add(DeployCode.DEFAULT_SCHEDULE.warning("It has no schedule, so the job starts each day at 06:00, "
                    + triggers.get(0).zone() + "."));
        }
        if (job instanceof Unload unload && unload.source().selection() instanceof Unload.Query) {
            warnings.add(DeployCode.GRANTS_INCOMPLETE.warning(
                    "Add to roles.sh a line with roles/bigquery.dataViewer for each dataset that the query reads."));
        }
        return warnings;
    }

    /** The image, the roles and the job, by their paths. */
    public Map<String, String> files() {
        Map<String, String> settings = names(SHELL);
        // A project of a domain is written example.com:shop, and its accounts shop.example.com.
        settings.put(
                "account",
                SHELL.quote(id() + "@" + project.replaceFirst("(.+):(.+)", "$2.$1") + ".iam.gserviceaccount.com"));
        // An unload starts afresh, so a repeat would take the folder back from the execution that overtook it.
        settings.put("retries", job instanceof Unload ? "0" : "3");
        settings.put("variables", String.join(" ", variables()));
        Map<String, String> files = new LinkedHashMap<>();
        files.put("Dockerfile", Language.fill("Dockerfile", Map.of()));
        files.put("settings.sh", Language.fill("settings.sh", settings));
        files.put(
                "roles.sh",
                Language.fill(
                        "roles.sh",
                        Map.of(
                                "grants",
                                lines(
                                        grants,
                                        grant -> "on_" + grant.scope() + " " + SHELL.quote(grant.resource()) + " "
                                                + grant.role()))));
        files.put("job.sh", Language.fill("job.sh", Map.of()));
        home.files().forEach((path, text) -> files.put("home/" + path, text));
        return files;
    }

    /** The script that has Cloud Scheduler start the job. */
    public String triggerScript() {
        return Language.fill(
                "trigger.sh",
                Map.of(
                        "triggers",
                        lines(
                                triggers,
                                trigger -> Stream.of(trigger.cron(), trigger.zone(), Json.write(trigger.arguments()))
                                        .map(SHELL::quote)
                                        .collect(joining(" ", "trigger " + trigger.kind() + " ", "")))));
    }

    /** The module that has Airflow start the job. */
    public String dag() {
        Map<String, String> code = names(PYTHON);
        code.put(
                "triggers",
                lines(
                        triggers,
                        trigger -> Stream.of(trigger.kind(), trigger.cron(), trigger.zone())
                                .map(PYTHON::quote)
                                .collect(joining(
                                        ", ",
                                        trigger.kind() + " = trigger(",
                                        ", " + Json.write(trigger.arguments()) + ")"))));
        return Language.fill("dag.py", code);
    }

    private Map<String, String> names(Language language) {
        Map<String, String> names =
                new HashMap<>(Map.of("export", job.name(), "project", project, "region", region, "job", id()));
        names.replaceAll((name, value) -> language.quote(value));
        return names;
    }

    private static <T> String lines(List<T> items, Function<T, String> line) {
        return items.stream().map(line).collect(joining("\n"));
    }

    private static String payer(Job job) {
        return job instanceof Unload unload
                ? unload.source().server().parentProject()
                : Grants.projectOf(job.asExport()).id();
    }

    private static String location(Job job) {
        return requireNonNullElse(
                        job instanceof Unload unload
                                ? unload.source().location()
                                : Grants.projectOf(job.asExport()).location(),
                        "US")
                .toLowerCase(Locale.ROOT);
    }

    private static String regionAt(String location) {
        if (location.matches(REGION)) {
            return location;
        }
        return location.equals("eu") ? "europe-west1" : "us-central1";
    }
}
