package dev.tidemark.workbench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.bigquery.BigQuerySettings;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ExportSet;
import dev.tidemark.internal.settings.GoogleLogin;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.operations.Deployments;
import dev.tidemark.workbench.operations.Deployments.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scripts run against a gcloud and a bq that stand for a new project. */
@DisabledOnOs(OS.WINDOWS)
class DeploymentsTest extends WorkbenchFixture {
    private static final String NAME = "Jo's \"x\" $(touch hit) `id` \\ {{job}}";
    private static final String SOURCE = "source: {type: firestore, project: shop, collection: orders}\n";
    private static final String TABLE = "destination: {type: bigquery, table: dwh.raw.orders, location: EU}\n";
    private static final String EXPORT = SOURCE + "staging: gs://work/t\n" + TABLE;
    private static final String UNLOAD = "source: {type: bigquery, parentProject: dwh, table: raw.orders}\n";

    @TempDir
    Path folder;

    @Test
    void theScriptsGrantDeployAndSchedule() throws Exception {
        Deployments.Written written = deploy(NAME, EXPORT + """
                webhook: ${env:HOOK}
                schedule: {run: every 15m, repair: "0 3 * * 0", zone: Europe/Berlin}
                """, Target.CLOUD_RUN);
        String job = written.job();
        String member = "serviceAccount:" + job + "@dwh.iam.gserviceaccount.com";

        assertThat(job).matches("[a-z][a-z0-9-]{4,28}[a-z0-9]");
        assertThat(calls(written, "roles.sh"))
                .anySatisfy(call -> assertThat(call).startsWith("iam", "service-accounts", "create", job))
                .anySatisfy(call -> assertThat(call).startsWith("secrets", "create", job + "-TIDEMARK_WEBHOOK"))
                .anySatisfy(call ->
                        assertThat(call).contains("shop", "--member=" + member, "--role=roles/datastore.viewer"))
                .anySatisfy(call -> assertThat(call).contains("dwh", "--role=roles/bigquery.jobUser"))
                .anySatisfy(call -> assertThat(call).contains("gs://work", "--role=roles/storage.objectUser"))
                .anySatisfy(call -> assertThat(call)
                        .endsWith("GRANT `roles/bigquery.dataEditor` ON SCHEMA `dwh.raw` TO \"" + member + "\""))
                .noneSatisfy(call -> assertThat(call.toString()).contains("s3cret"));
        assertThat(calls(written, "job.sh"))
                .filteredOn(call -> call.contains("deploy"))
                .singleElement()
                .satisfies(call -> assertThat(call)
                        .contains(
                                "--memory=1Gi",
                                "--max-retries=3",
                                "--region=europe-west1",
                                "--set-secrets=TIDEMARK_WEBHOOK=" + job + "-TIDEMARK_WEBHOOK:latest"));
        assertThat(calls(written, "trigger.sh"))
                .anySatisfy(call -> assertThat(call)
                        .contains(
                                job + "-run",
                                "--schedule=*/15 * * * *",
                                "--time-zone=Europe/Berlin",
                                "--description=Tidemark: run of " + NAME))
                .anySatisfy(
                        call -> assertThat(call)
                                .contains(
                                        job + "-repair",
                                        "--schedule=0 3 * * 0",
                                        "--message-body={\"overrides\": {\"containerOverrides\": [{\"args\": [\"verify\",\"--repair\",\"--all\"]}]}}"));
        assertThat(written.folder().resolve("hit")).doesNotExist();
    }

    @Test
    void theScriptsCanBeRunAgainAndThenEnableNothing() throws Exception {
        Deployments.Written written = deploy("a", EXPORT + "webhook: ${env:HOOK}", Target.CLOUD_RUN);
        List<String> scripts = List.of("roles.sh", "job.sh", "trigger.sh");
        for (String script : scripts) {
            calls(written, script);
        }
        assertThat(folder.resolve("cloud/api-bigquerystorage.googleapis.com")).exists();
        assertThat(folder.resolve("cloud/secret-tidemark-a-TIDEMARK_WEBHOOK")).hasContent("s3cret");
        for (String script : scripts) {
            assertThat(calls(written, script)).noneMatch(call -> call.contains("enable") || call.contains("create"));
        }
    }

    @Test
    void manyFilesShareOneImageAndOneAccount() throws Exception {
        Deployments.Written written =
                deployHome(Target.CLOUD_RUN, new Deployments.Cloud(null, null, "inner", "eu", null));

        assertThat(written.secrets())
                .containsExactly(
                        "ROUTE",
                        "TIDEMARK_ALERTS",
                        "TIDEMARK_SEARCH_PASSWORD",
                        "TIDEMARK_SHOP_STAFF_HASH_KEY",
                        "TIDEMARK_SHOP_USERS_HASH_KEY");
        assertThat(written.plainVariables()).containsExactly("SHOP", "TZ", "WHO");
        assertThat(written.warnings()).isEmpty();
        for (String file : written.files()) {
            assertThat(written.folder().resolve(file)).content().doesNotContain("s3cret");
        }
        assertThat(calls(written, "roles.sh").toString())
                .containsOnlyOnce("service-accounts, create, tidemark-prod")
                .containsOnlyOnce("`dwh.raw`")
                .contains("`dwh.private`", "add-iam-policy-binding, shop-prod");
        assertThat(calls(written, "job.sh"))
                .filteredOn(call -> call.contains("deploy"))
                .allSatisfy(call ->
                        assertThat(call).contains("--network=inner", "--subnet=eu", "--env-vars-file=variables.yaml"))
                .satisfiesExactly(
                        job -> assertThat(job).contains("jobs", "tidemark-prod", "--source=."),
                        service -> assertThat(service)
                                .contains(
                                        "tidemark-prod-follow",
                                        "--image=built@sha256:1",
                                        "--no-cpu-throttling",
                                        "--min-instances=1"));
        assertThat(calls(written, "trigger.sh"))
                .filteredOn(call -> call.contains("create"))
                .singleElement()
                .asString()
                .contains("--schedule=15,40,45 * * * *", "[\"schedule\",\"--once\"]");

        Home there = new Home(written.folder().resolve("home"));
        Map<String, String> variables = Map.of("SHOP", "shop-prod", "ROUTE", "r");
        ExportSet copy = (ExportSet)
                new ExportReader(there, variables).readJob(there.exports().resolve("shop.yaml"));
        assertThat(copy.overridden())
                .map(member -> String.valueOf(member.fields().hashKey()))
                .contains("${env:TIDEMARK_SHOP_USERS_HASH_KEY}", "${env:TIDEMARK_SHOP_STAFF_HASH_KEY}");
    }

    @Test
    void anUnloadAmongExportsKeepsItsOwnTimes() throws Exception {
        Path exports = Files.createDirectories(folder.resolve("repository"));
        String unload = UNLOAD + "destination: {uri: gs://lake/t}\nschedule: {run: '5 3 * * *', zone: UTC}\n";
        Files.writeString(exports.resolve("lake.yaml"), unload);
        Deployments.Written written = deployHome(Target.CLOUD_RUN, Deployments.Cloud.DEFAULT);

        calls(written, "roles.sh");
        calls(written, "job.sh");
        assertThat(calls(written, "trigger.sh"))
                .filteredOn(call -> call.contains("create"))
                .map(List::toString)
                .satisfiesExactly(
                        due -> assertThat(due).contains("--schedule=15,40,45 * * * *"),
                        lake -> assertThat(lake).contains("--schedule=5 3 * * *", "[\"run\",\"--\",\"lake\"]"));
        Home there = new Home(written.folder().resolve("home"));
        assertThat(new ExportReader(there, Map.of())
                        .readJob(there.exports().resolve("lake.yaml"))
                        .unattended()
                        .paused())
                .as("or each trigger of the exports would run it")
                .isTrue();

        PathUtils.deleteDirectory(written.folder());
        Files.writeString(exports.resolve("pond.yaml"), unload.replace("5 3", "5 4"));
        assertThatThrownBy(() -> deployHome(Target.CLOUD_RUN, Deployments.Cloud.DEFAULT))
                .hasMessageContaining("lake, pond have different schedules");
        assertThat(deployHome(Target.COMPOSE, Deployments.Cloud.DEFAULT)
                        .folder()
                        .resolve("home/exports/lake.yaml"))
                .content()
                .doesNotContain("paused");
    }

    @Test
    void aMigratedExtensionIsFollowedAndItsOldTriggerGoes() throws Exception {
        Deployments.Written daily = deploy("a", EXPORT, Target.CLOUD_RUN);
        for (String script : List.of("roles.sh", "job.sh", "trigger.sh")) {
            calls(daily, script);
        }
        PathUtils.deleteDirectory(daily.folder());

        Deployments.Written written = deploy("a", EXPORT.replace("EU}", "EU, layout: firebase}"), Target.CLOUD_RUN);

        assertThat(written.job()).isNull();
        assertThat(written.folder().resolve("home/exports/a.yaml")).content().contains("schedule: follow");
        assertThat(calls(written, "job.sh"))
                .filteredOn(call -> call.contains("deploy"))
                .singleElement()
                .asString()
                .contains("tidemark-a-follow", "--source=.");
        assertThat(folder.resolve("cloud/trigger-tidemark-a-run")).doesNotExist();
    }

    @Test
    void oneEnvironmentDoesNotReplaceAnother() throws Exception {
        Deployments.Written production = deploy("a", EXPORT, Target.CLOUD_RUN);
        calls(production, "roles.sh");
        PathUtils.deleteDirectory(production.folder());
        Deployments.Written staging = deploy("a", EXPORT.replace(".raw.", ".staging."), Target.CLOUD_RUN);

        for (String script : List.of("roles.sh", "job.sh", "trigger.sh")) {
            assertThatThrownBy(() -> calls(staging, script)).hasMessageContaining("under another --name");
        }
    }

    @Test
    void composeKeepsValuesAsTextAndSecretsOut() throws IOException {
        Deployments.Written written = deployHome(Target.COMPOSE, Deployments.Cloud.DEFAULT);

        assertThat(written.folder().resolve("compose.yaml"))
                .content()
                .contains(
                        "name: tidemark-prod",
                        "\"WHO\": \"a \\\"b\\\", $$c\"",
                        "\"${TIDEMARK_ALERTS:?",
                        "roles/datastore.viewer on the project shop-prod")
                .doesNotContain("s3cret");
        assertThat(written.folder().resolve("Dockerfile")).content().contains("CMD [\"schedule\",\"--port\"");
    }

    @Test
    void aPrivateAddressNeedsAVpc() throws IOException {
        assertThat(deployHome(Target.AIRFLOW, Deployments.Cloud.DEFAULT).warnings())
                .singleElement()
                .asString()
                .contains("10.0.0.7", "VPC");
    }

    @Test
    void theDagHoldsTheNameAsText() throws IOException {
        Deployments.Written written = deploy(NAME, EXPORT + "schedule: {run: every 6h, zone: UTC}", Target.AIRFLOW);

        assertThat(written.files()).doesNotContain("trigger.sh");
        assertThat(written.folder().resolve(written.job().replace('-', '_') + ".py"))
                .content()
                .contains("\nEXPORT = \"Jo's \\\"x\\\" $(touch hit) `id` \\\\ {{job}}\"\n")
                .contains("run = trigger(\"run\", \"0 */6 * * *\", \"Etc/UTC\", [\"run\",\"--all\"])");
    }

    @Test
    void theJobsHomeHasTheSameExportAndNoSecret() throws IOException {
        Files.createDirectories(home);
        Files.writeString(home.resolve("connections.yaml"), """
                other: {type: elasticsearch, url: "https://other.example", user: u, password: s3cret}
                search: # was s3cret
                  type: elasticsearch
                  url: https://search.example
                  user: me
                  password: s3cret
                  caFingerprint: %s
                """.formatted("ab".repeat(32)));
        String yaml = """
                source:
                  connection: search
                  index: "007"
                  caFingerprint:
                  query: {terms: {password: ["5", 5, "true", null, "a: b", "", "${x}"]}}
                fields: {hash: [email], hashKey: s3cret, rename: {password: word}}
                transform: {url: "https://f.example", bearer: "${file:token.txt}"}
                after: |
                  SELECT 1
                  # two
                schedule: {run: daily, zone: Asia/Tokyo}
                staging: gs://work/t
                destination: {type: bigquery, table: dwh.raw.t, credentials: key.json}
                """;
        Deployments.Written written = deploy("clicks", yaml, Target.CLOUD_RUN);

        assertThat(written.job()).isEqualTo("tidemark-clicks");
        assertThat(written.secrets()).containsExactly("TIDEMARK_BEARER", "TIDEMARK_HASH_KEY", "TIDEMARK_PASSWORD");

        for (String file : written.files()) {
            assertThat(written.folder().resolve(file))
                    .content()
                    .doesNotContain("s3cret", "other.example", folder.toString());
        }
        Home there = new Home(written.folder().resolve("home"));
        Export copy = new ExportReader(there, Map.of()).read(there.exports().resolve("clicks.yaml"));
        assertThat(copy)
                .usingRecursiveComparison()
                .ignoringFields(
                        "warnings", "source.server.password", "fields.hashKey", "transform.bearer", "destination.login")
                .isEqualTo(new ExportReader(new Home(home), Map.of()).read(folder.resolve("clicks.yaml")));
        assertThat(((BigQuerySettings) copy.destination()).login()).isEqualTo(new GoogleLogin.ApplicationDefault());
    }

    @Test
    void anUnloadMayOnlyReadItsTable() throws IOException {
        Deployments.Written written = deploy(
                "out", UNLOAD + "destination: {uri: s3://lake/t, accessKeyId: a, secretAccessKey: b}", Target.AIRFLOW);

        assertThat(written.secrets()).containsExactly("TIDEMARK_ACCESS_KEY_ID", "TIDEMARK_SECRET_ACCESS_KEY");
        assertThat(written.folder().resolve("roles.sh"))
                .content()
                .contains(
                        "on_project 'dwh' roles/bigquery.readSessionUser",
                        "on_dataset 'dwh.raw' roles/bigquery.dataViewer")
                .doesNotContain("dataEditor");
        assertThat(written.folder().resolve("settings.sh")).content().contains("retries=0");
        assertThat(written.warnings()).singleElement().asString().contains("no schedule");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SOURCE TABLE                                           | staging: gs://BUCKET
            SOURCE destination: {type: duckdb, path: a, table: t}  | BigQuery destination
            UNLOAD destination: {uri: out}                         | s3:// or gs://
            UNLOAD destination: {uri: s3://lake/t, profile: me}    | accessKeyId
            EXPORT transform: http://LOCALHOST:5001/f              | has on the network
            EXPORT transform: {url: "http://[::1]/f"}              | has on the network
            UNLOAD destination: {uri: s3://lake/t, endpoint: "http://127.0.0.2:9000"} | has on the network
            EXPORT schedule: {run: every 45m}                      | divides an hour
            EXPORT schedule: {run: every 5h}                       | divides an hour
            EXPORT schedule: {run: every 1h, zone: "+02:00"}       | such as Europe/Berlin
            """)
    void refusesWhatNoCloudJobCanDo(String parts, String remedy) {
        String yaml = parts.replace("SOURCE ", SOURCE)
                .replace("TABLE", TABLE)
                .replace("UNLOAD ", UNLOAD)
                .replace("EXPORT ", EXPORT);

        assertThatThrownBy(() -> deploy("a", yaml, Target.CLOUD_RUN))
                .isInstanceOf(TidemarkException.class)
                .hasMessageContaining(remedy);
        assertThat(folder.resolve("my job")).doesNotExist();
    }

    @Test
    void overwritesNothing() throws IOException {
        Path script = deploy("a", EXPORT, Target.CLOUD_RUN).folder().resolve("job.sh");
        Files.writeString(script, "edited");

        assertThatThrownBy(() -> deploy("a", EXPORT, Target.CLOUD_RUN)).hasMessageContaining("exists already");
        assertThat(script).hasContent("edited");
    }

    private Deployments.Written deploy(String name, String yaml, Target target) throws IOException {
        return workbench
                .deployments()
                .write(
                        List.of(Files.writeString(folder.resolve(name + ".yaml"), yaml)),
                        new Deployments.Request(
                                target, null, folder.resolve("my job"), Deployments.Cloud.DEFAULT, List.of()));
    }

    /** Two secrets of one key, a member that is followed, a migrated extension, and two cadences. */
    private Deployments.Written deployHome(Target target, Deployments.Cloud cloud) throws IOException {
        Path exports = Files.createDirectories(folder.resolve("repository"));
        Files.writeString(exports.resolve("connections.yaml"), """
shop: {type: firestore, project: "${env:SHOP}"}
search: {type: elasticsearch, url: "https://10.0.0.7:9200", user: "${env:WHO}", password: s3cret}
dwh: {type: bigquery, project: dwh, dataset: raw, location: EU}
""");
        Files.writeString(exports.resolve("shop.yaml"), """
source: {connection: shop, collections: ["**"]}
destination: {connection: dwh, table: "{name}"}
staging: gs://work/t
schedule: every 30m
webhook: ${keychain:alerts}
overrides:
  users: {fields: {hash: [email], hashKey: s3cret-1}}
  staff: {fields: {hash: [email], hashKey: s3cret-2}, destination: {table: private.staff}}
  orders: {schedule: follow, transform: "https://f.example/${env:ROUTE}"}
""");
        Files.writeString(exports.resolve("clicks.yaml"), """
source: {connection: search, index: clicks}
destination: {connection: dwh, table: clicks}
staging: gs://work/t
schedule: {run: "10 6 * * *", zone: Asia/Kolkata}
webhook: ${keychain:alerts}
""");
        Map<String, String> environment = Map.of("SHOP", "shop-prod", "WHO", "a \"b\", $c", "ROUTE", "s3cret");
        Home here = new Home(home);
        return new Deployments(here, new ExportReader(here, environment), environment)
                .write(
                        Exports.files(exports),
                        new Deployments.Request(target, "prod", folder.resolve("my job"), cloud, List.of()));
    }

    /** The arguments of each call that the script makes. The project stays as earlier scripts have left it. */
    private List<List<String>> calls(Deployments.Written written, String script) throws Exception {
        Path cloud = Files.createDirectories(folder.resolve("cloud"));
        String mock = Resources.toString(Resources.getResource(DeploymentsTest.class, "gcloud.sh"), UTF_8);
        ProcessBuilder builder = new ProcessBuilder(
                        "bash",
                        "-c",
                        mock + ". \"$0\"",
                        written.folder().resolve(script).toString())
                .redirectErrorStream(true);
        written.secrets().forEach(name -> builder.environment().put(name, "s3cret"));
        builder.environment().put("CLOUD", cloud.toString());
        Files.deleteIfExists(cloud.resolve("calls"));
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        int status = process.waitFor();
        assertThat(cloud.resolve("prompts")).as("a question that waits").doesNotExist();
        assertThat(status).as(output).isZero();
        return Files.readAllLines(cloud.resolve("calls")).stream()
                .map(Splitter.on('\t').omitEmptyStrings()::splitToList)
                .toList();
    }
}
