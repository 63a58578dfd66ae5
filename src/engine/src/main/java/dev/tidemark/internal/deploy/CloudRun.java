package dev.tidemark.internal.deploy;

import static dev.tidemark.internal.deploy.Language.PYTHON;
import static dev.tidemark.internal.deploy.Language.SHELL;
import static java.util.stream.Collectors.joining;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.settings.Grant;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A deployment on Cloud Run: a job for the schedules and a service for the followers, with one image and one account. */
public final class CloudRun {
    private static final String REGION = "[a-z]+-[a-z]+\\d+";

    /** So many fit into a service account's description. */
    private static final int MOST_TARGETS = 30;

    private final Workload workload;
    private final Image image;
    private final List<Grant> grants;
    private final List<Trigger> triggers;
    private final String project;
    private final String region;
    private final Vpc vpc;

    /**
     * @param project null for the one that pays for the exports' queries
     * @param region null for one at the datasets' location
     */
    public CloudRun(Workload workload, Image image, @Nullable String project, @Nullable String region, Vpc vpc) {
        this.workload = workload;
        this.image = image;
        this.vpc = vpc;
        grants = Grants.neededBy(workload.jobs());
        workload.jobs().forEach(Grants::requireBucket);
        triggers = workload.triggers();
        this.project = project != null
                ? project
                : only("project", workload.jobs().stream().map(CloudRun::payer)).orElseThrow();
        this.region = region != null
                ? region
                : only(
                                "region",
                                workload.jobs().stream()
                                        .flatMap(job -> location(job).stream())
                                        .map(CloudRun::regionAt))
                        .orElse(regionAt("us"));
        if (!this.project.matches("([a-z0-9.-]+:)?[a-z][a-z0-9-]*")) {
            throw CommonCode.INVALID_OPTION.needsFix(project + " is no project.", "Write its id, such as shop-dwh.");
        } else if (!this.region.matches(REGION)) {
            throw CommonCode.INVALID_OPTION.needsFix(region + " is no region.", "Write one such as europe-west1.");
        }
    }

    public String region() {
        return region;
    }

    /** Empty if everything is followed. */
    public Optional<String> job() {
        return Optional.of(workload.id()).filter(id -> !triggers.isEmpty());
    }

    /** Empty if nothing is followed. */
    public Optional<String> service() {
        return Optional.of(workload.id() + "-follow").filter(id -> workload.hasFollowers());
    }

    public List<Warning> warnings() {
        Set<String> hosts = image.endpoints().privateHosts();
        return hosts.isEmpty() || !vpc.equals(Vpc.NONE)
                ? List.of()
                : List.of(DeployCode.PRIVATE_ADDRESS.warning(
                        "Cloud Run reaches " + String.join(", ", hosts) + " only through a VPC, and none was named."));
    }

    /** The image, the roles, the job and the service, by their paths. */
    public Map<String, String> files() {
        Map<String, String> files = image.files(
                triggers.isEmpty() ? List.of("status") : triggers.get(0).arguments());
        files.put("variables.yaml", Json.write(image.plainVariables()) + "\n");
        files.put("settings.sh", Language.fill("settings.sh", settings()));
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
        return files;
    }

    private Map<String, String> settings() {
        Map<String, String> settings = names(SHELL);
        // A project of a domain is written example.com:shop, and its accounts shop.example.com.
        settings.put(
                "account",
                SHELL.quote(
                        workload.id() + "@" + project.replaceFirst("(.+):(.+)", "$2.$1") + ".iam.gserviceaccount.com"));
        // An unload starts afresh, so a repeat would take the folder back from the execution that overtook it.
        settings.put("retries", workload.jobs().stream().anyMatch(Unload.class::isInstance) ? "0" : "3");
        settings.put("memory", workload.heapMegabytes() / 512 + "Gi");
        settings.put(
                "triggers", SHELL.quote(triggers.stream().map(Trigger::kind).collect(joining(" "))));
        settings.put("follows", Boolean.toString(workload.hasFollowers()));
        settings.put("variables", String.join(" ", image.secrets()));
        settings.put("vpc", vpc.flags().stream().map(SHELL::quote).collect(joining(" ")));
        settings.put(
                "targets",
                workload.jobs().stream()
                        .map(job -> Words.digest(target(job), 6))
                        .distinct()
                        .sorted()
                        .limit(MOST_TARGETS)
                        .collect(joining(" ")));
        return settings;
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
        Map<String, String> names = new HashMap<>(
                Map.of("export", workload.name(), "project", project, "region", region, "job", workload.id()));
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

    private static Optional<String> location(Job job) {
        return Optional.ofNullable(
                        job instanceof Unload unload
                                ? unload.source().location()
                                : Grants.projectOf(job.asExport()).location())
                .map(location -> location.toLowerCase(Locale.ROOT));
    }

    /** What tells one environment from another. */
    private static String target(Job job) {
        return job instanceof Unload unload
                ? unload.target().place().address()
                : job.asExport().destination().identity();
    }

    private static Optional<String> only(String what, Stream<String> candidates) {
        List<String> distinct = candidates.distinct().sorted().toList();
        if (distinct.size() > 1) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "The exports point to more than one " + what + ": " + String.join(", ", distinct) + ".",
                    "Name the " + what + " that the deployment is to run in.");
        }
        return distinct.stream().findFirst();
    }

    private static String regionAt(String location) {
        if (location.matches(REGION)) {
            return location;
        }
        return location.equals("eu") ? "europe-west1" : "us-central1";
    }
}
