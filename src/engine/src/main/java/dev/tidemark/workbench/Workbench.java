package dev.tidemark.workbench;

import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.workbench.connections.Connections;
import dev.tidemark.workbench.demo.Demo;
import dev.tidemark.workbench.discovery.Discovery;
import dev.tidemark.workbench.discovery.Services;
import dev.tidemark.workbench.editing.ExportCopies;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.editing.NewExports;
import dev.tidemark.workbench.history.History;
import dev.tidemark.workbench.members.Members;
import dev.tidemark.workbench.members.Memberships;
import dev.tidemark.workbench.notices.Notices;
import dev.tidemark.workbench.operations.Deployments;
import dev.tidemark.workbench.operations.Operations;
import dev.tidemark.workbench.operations.RecordedWork;
import dev.tidemark.workbench.operations.SetEstimates;
import dev.tidemark.workbench.operations.SideBySide;
import dev.tidemark.workbench.schedules.Duties;
import dev.tidemark.workbench.schedules.Schedules;
import dev.tidemark.workbench.schedules.Shift;
import dev.tidemark.workbench.schedules.UnattendedSecrets;
import dev.tidemark.workbench.schedules.WebhookAddresses;
import dev.tidemark.workbench.secrets.Keychain;
import dev.tidemark.workbench.secrets.SecretUsers;
import dev.tidemark.workbench.secrets.Vault;
import dev.tidemark.workbench.status.Logbooks;
import dev.tidemark.workbench.status.MemberNews;
import dev.tidemark.workbench.status.Monitor;
import dev.tidemark.workbench.status.Statuses;
import dev.tidemark.workbench.status.Subjects;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;

/**
 * One user's exports, connections and history. Opening it touches neither disk nor network. The methods of its parts
 * do, unless they say otherwise: they block, may be called from any thread, end when that thread is interrupted, and
 * fail with a {@link TidemarkException}.
 */
public final class Workbench {
    private final Home home;
    private final Vault vault;
    private final Exports exports;
    private final Members members;
    private final Connections connections;
    private final WebhookAddresses webhooks;
    private final Discovery discovery;
    private final History history;
    private final Notices notices;
    private final Statuses statuses;
    private final Operations operations;
    private final SetEstimates estimates;
    private final Schedules schedules;
    private final Deployments deployments;
    private final UnattendedSecrets unattendedSecrets;
    private final SideBySide sideBySide = new SideBySide();

    private Workbench(Map<String, String> environment, Keychain keychain, Backoff backoff) {
        home = Home.find(environment);
        SecretUsers users = new SecretUsers(home);
        vault = new Vault(environment, keychain, users);
        ExportReader reader = new ExportReader(home, environment);
        Services services = new Services(home, environment, vault);
        Memberships memberships = new Memberships(home, reader);
        exports = new Exports(home, reader, memberships, environment);
        history = new History(home.history());
        notices = new Notices(vault.secrets(), backoff);
        Subjects subjects = new Subjects(exports, reader, environment);
        Logbooks logbooks = new Logbooks(history.copies(), vault.secrets(), backoff);
        Monitor monitor = new Monitor(logbooks, notices);
        statuses = new Statuses(subjects, logbooks, monitor, notices);
        members = new Members(
                memberships, new MemberNews(subjects, logbooks, monitor), vault, backoff, Clock.systemUTC());
        connections = new Connections(home, exports, services, vault);
        webhooks = new WebhookAddresses(exports, vault, users);
        discovery = new Discovery(services);
        operations = new Operations(
                home, exports, members, vault, new RecordedWork(history, subjects, monitor), history, backoff);
        estimates = new SetEstimates(exports, members, operations);
        schedules = new Schedules(
                environment,
                new Shift(
                        home,
                        new Duties(home, environment, reader, memberships),
                        operations,
                        members,
                        statuses,
                        notices,
                        history,
                        sideBySide,
                        backoff));
        unattendedSecrets = new UnattendedSecrets(exports, connections, vault, environment);
        deployments = new Deployments(home, reader, environment);
    }

    /** @param environment names the home in {@code TIDEMARK_HOME}, and holds what {@code ${env:NAME}} refers to */
    public static Workbench open(Map<String, String> environment, Keychain keychain) {
        return open(environment, keychain, Backoff.STANDARD.firstDelay());
    }

    /** For servers on this machine, which need not be waited for. Every wait for a service scales with this delay. */
    public static Workbench open(Map<String, String> environment, Keychain keychain, Duration firstRetryDelay) {
        return new Workbench(Map.copyOf(environment), keychain, new Backoff(firstRetryDelay));
    }

    public Path home() {
        return home.folder();
    }

    public Exports exports() {
        return exports;
    }

    public Members members() {
        return members;
    }

    public Operations operations() {
        return operations;
    }

    /** Whatever handles many exports starts them here. */
    public SideBySide sideBySide() {
        return sideBySide;
    }

    public Connections connections() {
        return connections;
    }

    public WebhookAddresses webhooks() {
        return webhooks;
    }

    public Discovery discovery() {
        return discovery;
    }

    public NewExports newExports() {
        return new NewExports(home, exports);
    }

    public Schedules schedules() {
        return schedules;
    }

    public Deployments deployments() {
        return deployments;
    }

    public SetEstimates estimates() {
        return estimates;
    }

    public Statuses statuses() {
        return statuses;
    }

    public Notices notices() {
        return notices;
    }

    public History history() {
        return history;
    }

    public Vault vault() {
        return vault;
    }

    public ExportCopies copies() {
        return new ExportCopies(exports, history);
    }

    public UnattendedSecrets unattendedSecrets() {
        return unattendedSecrets;
    }

    public Demo demo() {
        return new Demo(home);
    }
}
