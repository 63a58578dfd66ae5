package dev.tidemark.workbench.members;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.ViewSettings;
import dev.tidemark.internal.table.view.ViewNames;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the members that would share a name. Letter case is ignored, as DuckDB and some datasets ignore it. */
final class Collisions {
    /** The state of a table {@code gone_T} would have the name of a table that Tidemark keeps for {@code T}. */
    private static final List<String> WORK_PREFIXES = List.of("", "gone_", "apart_", "rows_");

    /**
     * @param export null if its settings cannot be read
     * @param established whether it may already have its table, which it then keeps against a newcomer
     */
    record Claimant(String path, String name, @Nullable Export export, boolean established) {}

    /** @param what in words, such as "the table or view orders_latest" */
    record Collision(String otherPath, String what) {}

    private record Claim(Claimant owner, String key, String what) {}

    private Collisions() {}

    /** By the path of each member that cannot go on. */
    static Map<String, Collision> among(List<Claimant> members) {
        Map<String, Collision> found = new HashMap<>();
        Map<String, List<Claim>> rivals = members.stream()
                .flatMap(Collisions::claims)
                .collect(groupingBy(claim -> claim.key().toLowerCase(Locale.ROOT), LinkedHashMap::new, toList()));
        rivals.values()
                .forEach(claims -> claims.forEach(claim -> claims.stream()
                        .map(Claim::owner)
                        .filter(other -> !other.path().equals(claim.owner().path()))
                        .filter(other -> other.established() || !claim.owner().established())
                        .findFirst()
                        .ifPresent(other ->
                                found.putIfAbsent(claim.owner().path(), new Collision(other.path(), claim.what())))));
        return found;
    }

    private static Stream<Claim> claims(Claimant member) {
        Claim name = new Claim(member, "member " + member.name(), "the name " + member.name());
        Export export = member.export();
        if (export == null) {
            return Stream.of(name);
        }
        String table = export.destination().table();
        String identity = export.destination().identity();
        String dataset = identity.substring(0, Math.max(0, identity.length() - table.length()));
        Stream<Claim> tables = Stream.concat(Stream.of(table), views(export).map(suffix -> ViewNames.of(table, suffix)))
                .map(each -> new Claim(member, dataset + each, "the table or view " + each));
        Stream<Claim> work = WORK_PREFIXES.stream()
                .map(prefix -> "_tidemark_" + prefix + table)
                .map(each -> new Claim(member, dataset + each, "the table " + each));
        return Stream.of(Stream.of(name), tables, work).flatMap(claims -> claims);
    }

    private static Stream<String> views(Export export) {
        ViewSettings views = export.views();
        return Stream.of(
                        Stream.of("latest"),
                        Stream.of(ViewNames.FLAT).filter(flat -> views.flat()),
                        Stream.of(ViewNames.HISTORY).filter(history -> views.history()),
                        views.children().stream().map(child -> ViewNames.ofChild(child, export.fields())))
                .flatMap(suffixes -> suffixes);
    }
}
