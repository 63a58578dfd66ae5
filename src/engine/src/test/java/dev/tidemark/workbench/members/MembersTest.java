package dev.tidemark.workbench.members;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.firestore.Firestore;
import com.google.common.util.concurrent.Futures;
import dev.tidemark.Impatient;
import dev.tidemark.Tidemark;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.exportfile.ExportReader;
import dev.tidemark.internal.home.Home;
import dev.tidemark.testkit.firestore.FirestoreServer;
import dev.tidemark.testkit.firestore.LocalFirestore;
import dev.tidemark.testkit.firestore.Project;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.operations.SetEstimates;
import dev.tidemark.workbench.secrets.Keychain;
import dev.tidemark.workbench.secrets.SecretUsers;
import dev.tidemark.workbench.secrets.Vault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each call comes from another machine with an empty home, unless a test keeps one. */
class MembersTest {
    private final String projectId = LocalFirestore.newProject();
    private final Project project = FirestoreServer.shared().project(projectId);
    private final Firestore client = FirestoreServer.shared().client(projectId);
    private Duration later = Duration.ZERO;
    private int homes;

    @TempDir
    Path folder;

    @AfterEach
    @SuppressWarnings("try") // Closing the client may be interrupted, which fails the test.
    void closeClient() throws Exception {
        client.close();
    }

    @Test
    void announcesEachChangeOnceAndKeepsTheCursor() throws IOException {
        ExportRef shop = file("collections: ['*']", "");
        put("orders/o1", "createdAt");
        put("tags/t1", "birthday");

        assertThat(members().look(shop).members()).hasSize(2);
        assertThat(folder.resolve("shop.duckdb")).as("after a look").doesNotExist();
        Lineup first = members().refresh(shop);
        assertThat(states(first)).containsExactly("orders ACTIVE createdAt", "tags ACTIVE null");
        assertThat(first.news()).isEmpty();

        put("orders/o1", "updatedAt");
        put("users/u1", "updatedAt");
        delete("tags/t1");
        assertThat(members()
                        .forWriting(new ExportRef(shop.file(), "users"))
                        .cursor()
                        .field())
                .hasToString("updatedAt");
        Lineup second = members().refresh(shop);
        assertThat(states(second))
                .containsExactly("orders ACTIVE createdAt", "tags VANISHED null", "users ACTIVE updatedAt");
        assertThat(second.news()).map(Warning::code).containsExactly("member_vanished", "member_added");
        assertThat(second.refs()).map(ExportRef::name).containsExactly("shop.orders", "shop.users");
        assertThat(members().refresh(shop).messages()).isEmpty();

        put("tags/t1", "updatedAt");
        Members kept = members();
        assertThat(kept.list(shop).members()).isEmpty();
        assertThat(kept.refresh(shop).news()).map(Warning::code).containsExactly("member_returned");
        project.denyPermission();
        assertThat(states(kept.list(shop)))
                .isEqualTo(states(members().recall(shop)))
                .contains("tags ACTIVE null");
    }

    @Test
    void holdsWhatIsLargeOrManyOrAskedFor() throws IOException {
        ExportRef shop = file("collections: ['*']", "");
        put("orders/o1", "updatedAt");
        members().refresh(shop);

        project.generateOrders("events", 1_000_001);
        Lineup large = members().refresh(shop);
        assertThat(large.news())
                .singleElement()
                .satisfies(held -> assertThat(held.message()).contains("events is held", "1,000,001 documents"));
        assertThat(members().refresh(shop).warnings()).isEqualTo(large.news());
        assertThatThrownBy(() -> members().forWriting(new ExportRef(shop.file(), "events")))
                .hasMessageContaining("is held");

        IntStream.rangeClosed(0, 20).forEach(number -> put("t" + number + "/a", "updatedAt"));
        assertThat(members().refresh(shop).news()).hasSize(21).allMatch(news -> news.is(MemberCode.MEMBER_HELD));
        assertThat(members().admit(new ExportRef(shop.file(), "t7")).refs()).hasSize(1);

        put("asked/a", "updatedAt");
        file("collections: ['*', t3], new: hold", "");
        assertThat(members().refresh(shop).refs()).map(ExportRef::member).containsExactly("orders", "t3", "t7");
        file("collections: ['*', t3]", "");
        assertThat(members().refresh(shop).refs())
                .map(ExportRef::member)
                .containsExactly("asked", "orders", "t3", "t7");
        assertThat(members().admit(shop).refs()).hasSize(20);
    }

    @Test
    void aRuleThatHasNeverMatchedStopsEveryMember() throws IOException {
        put("users/u1", "updatedAt");
        put("sessions/s1", "updatedAt");
        ExportRef shop = file("collections: ['*'], except: sesions", "");
        ExportRef users = new ExportRef(shop.file(), "users");
        assertThatThrownBy(() -> members().refresh(shop))
                .hasMessageContainingAll("line 1: sesions", "Did you mean sessions?");
        assertThat(folder.resolve("shop.duckdb")).doesNotExist();

        file("collections: ['*'], except: sessions", "overrides: {users: {fields: {exclude: updatedAt}}}");
        Members kept = members();
        assertThat(states(kept.refresh(shop))).as("with its only time masked").containsExactly("users ACTIVE null");
        delete("sessions/s1");
        assertThat(members().refresh(shop).messages()).as("once it has matched").isEmpty();

        file("collections: ['*'], except: sessions", "overrides: {user: {fields: {exclude: updatedAt}}}");
        assertThatThrownBy(() -> kept.forWriting(users)).hasMessageContaining("user has never matched");
        assertThatThrownBy(() -> kept.forReading(users)).hasMessageContaining("user has never matched");

        file("collections: [people]", "overrides: {users: {fields: {exclude: updatedAt}}}");
        assertThat(members().refresh(shop).warnings()).map(Warning::code).containsExactly("rule_unmatched");
    }

    @Test
    void aNewcomerNeverTakesANameInUse() throws IOException {
        ExportRef shop = file("collections: ['**']", "");
        put("users/u1", "updatedAt");
        put("users/u1/badges/b1", "updatedAt");
        members().refresh(shop);

        Stream.of("users_badges", "Users", "users_latest", "gone_users", "a-b", "a_b")
                .forEach(name -> put(name + "/x", "at"));
        Lineup lineup = members().refresh(shop);
        assertThat(lineup.members())
                .filteredOn(member -> member.status() == Member.Status.ACTIVE)
                .map(Member::path)
                .containsExactly("users", "users/{user}/badges");
        assertThat(lineup.news()).hasSize(6).allMatch(news -> news.is(MemberCode.MEMBER_COLLIDES));
        assertThatThrownBy(() -> members().forReading(new ExportRef(shop.file(), "/users_badges")))
                .hasMessageContaining("users_badges and users/{user}/badges would both have the name users_badges");

        file(
                "collections: ['**'], except: [/Users, users_latest, gone_users, /a_b]",
                "overrides: {/users_badges: {name: old}}");
        assertThat(members().refresh(shop).members())
                .map(member -> member.ref().member() + " " + member.path())
                .containsExactly("a_b a-b", "old users_badges", "users users", "users_badges users/{user}/badges");

        file("collections: ['*'], except: [a_b]", "");
        assertThat(members().refresh(shop).messages())
                .anyMatch(message -> message.message().contains("a_b also leaves out a-b"));
    }

    @Test
    void searchesOnceADayOrForANewRule() throws IOException {
        ExportRef shop = file("collections: ['**']", "");
        put("users/u1", "updatedAt");
        put("users/u1/badges/b1", "updatedAt");
        assertThat(members().refresh(shop).search().isFresh()).isTrue();

        put("users/u1/cards/c1", "updatedAt");
        delete("users/u1/badges/b1");
        long before = project.billedReads();
        Lineup idle = members().refresh(shop);
        assertThat(idle.messages()).isEmpty();
        assertThat(idle.search().summary()).isNotBlank();
        assertThat(project.billedReads() - before).isLessThanOrEqualTo(1);

        later = Duration.ofHours(24);
        assertThat(members().refresh(shop).news())
                .map(Warning::code)
                .containsExactly("member_vanished", "member_added");

        put("users/u1/keys/k1", "updatedAt");
        file("collections: ['**']", "overrides: {users_keys: {readers: 1}}");
        assertThat(members().refresh(shop).refs()).map(ExportRef::member).contains("users_keys");

        file("collections: ['**']", "overrides: {users_kees: {readers: 1}}");
        assertThatThrownBy(() -> members().refresh(shop)).hasMessageContaining("never matched");
        before = project.billedReads();
        assertThatThrownBy(() -> members().refresh(shop)).hasMessageContaining("never matched");
        assertThat(project.billedReads() - before).as("while the typo stays").isLessThanOrEqualTo(1);
    }

    @Test
    void paysForNoSearchThatItCannotNote() throws IOException {
        ExportRef shop = file("collections: ['**']", "");
        Files.writeString(shop.file(), Files.readString(shop.file()).replace("shop.duckdb", "shop.yaml/shop.duckdb"));
        put("users/u1", "updatedAt");
        long before = project.billedReads();

        assertThatThrownBy(() -> members().refresh(shop)).hasMessageContaining("shop.yaml");
        assertThat(project.billedReads()).isEqualTo(before);
    }

    @Test
    void aCollectionWithNoDocumentsWaitsForItsCursor() throws IOException {
        ExportRef shop = file("collections: ['*', later]", "overrides: {later: {fields: {exclude: pin}}}");
        put("tenants/acme/orders/o1", "updatedAt");
        assertThat(states(members().refresh(shop))).containsExactly("later EMPTY null", "tenants EMPTY null");
        assertThat(members().refresh(shop).messages())
                .singleElement()
                .asString()
                .contains("later has no documents");
        assertThatThrownBy(() -> members().forWriting(new ExportRef(shop.file(), "later")))
                .hasMessageContaining("no documents");

        put("later/l1", "updatedAt");
        Lineup filled = members().refresh(shop);
        assertThat(states(filled)).startsWith("later ACTIVE updatedAt");
        assertThat(filled.messages()).map(Warning::code).containsExactly("member_added");
    }

    @Test
    void theSubcollectionsOfOneDocumentNeedNoSearch() throws IOException {
        ExportRef shop = file("collections: [tenants/acme/*]", "");
        put("tenants/acme/orders/o1", "updatedAt");
        assertThat(members().refresh(shop).search()).isNull();

        delete("tenants/acme/orders/o1");
        assertThat(states(members().refresh(shop))).containsExactly("tenants_acme_orders VANISHED updatedAt");
    }

    @Test
    void aProgramRunsTheMembersAndAdmitsThem() throws IOException {
        put("orders/o1", "updatedAt");
        Tidemark shop = Tidemark.open(
                file("collections: ['*']", "new: hold").file(), Map.of("TIDEMARK_HOME", folder.toString()));
        List<Warning> heard = new ArrayList<>();
        assertThat(shop.members(heard::add)).map(Tidemark::name).containsExactly("shop.orders");
        assertThatThrownBy(shop::preview).hasMessageContaining("has many members");
        assertThat(shop.run().failure().problem()).contains("has many members");

        put("users/u1", "updatedAt");
        assertThat(shop.members(heard::add)).hasSize(1);
        assertThat(heard).map(Warning::code).containsExactly("member_held");
        assertThat(shop.member("users").run().failure().code()).isEqualTo("member_held");
        assertThat(shop.admit()).map(member -> member.run().published()).containsExactly(1L);
    }

    @Test
    void pricesAFileThatIsNotSavedYet() throws IOException {
        project.generateOrders("orders", 50);
        put("tags/t1", "birthday");
        ExportRef shop = file("collections: ['*']", "");
        String text = Files.readString(shop.file());
        Files.delete(shop.file());
        SetEstimates estimates = Workbench.open(Map.of("TIDEMARK_HOME", folder.toString()), Keychain.none())
                .estimates();

        SetEstimate daily = estimates.of(shop, text + "schedule: daily");
        assertThat(daily.tables())
                .map(table -> table.table() + " " + table.documents())
                .containsExactly("orders 50", "tags 1");
        assertThat(daily.firstDollars()).isPositive();
        assertThat(daily.monthlyDollars()).isPositive();
        assertThat(estimates.of(shop, text + "schedule: every 15m").monthlyDollars())
                .isGreaterThan(daily.monthlyDollars());
        assertThat(folder.resolve("shop.duckdb")).doesNotExist();
    }

    private ExportRef file(String source, String rest) throws IOException {
        return ExportRef.of(Files.writeString(folder.resolve("shop.yaml"), """
                source: {type: firestore, project: %s, emulator: "%s", %s}
                destination: {type: duckdb, path: shop.duckdb}
                %s
                """.formatted(
                        projectId, FirestoreServer.shared().hostAndPort(), source, rest)));
    }

    private Members members() {
        Home home = new Home(folder.resolve("home" + homes++));
        return new Members(
                new Memberships(home, new ExportReader(home, Map.of())),
                Members.Observer.NONE,
                new Vault(Map.of(), Keychain.none(), new SecretUsers(home)),
                Impatient.BACKOFF,
                Clock.offset(Clock.systemUTC(), later));
    }

    private void put(String document, String timeField) {
        LocalFirestore.write(client, Map.of(document, Map.of(timeField, "2025-01-01T00:00:00Z")));
    }

    private void delete(String document) {
        Futures.getUnchecked(client.document(document).delete());
    }

    private static List<String> states(Lineup lineup) {
        return lineup.members().stream()
                .map(member -> member.ref().member() + " " + member.status() + " " + member.cursor())
                .toList();
    }
}
