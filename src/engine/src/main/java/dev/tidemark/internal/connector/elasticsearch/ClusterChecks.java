package dev.tidemark.internal.connector.elasticsearch;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tidemark.api.CheckReport;
import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.connector.elasticsearch.client.Call;
import dev.tidemark.internal.connector.elasticsearch.client.Caveat;
import dev.tidemark.internal.connector.elasticsearch.client.SearchCode;
import dev.tidemark.internal.connector.elasticsearch.client.SearchSettings;
import dev.tidemark.internal.connector.elasticsearch.mapping.Mappings;
import dev.tidemark.internal.connector.elasticsearch.reading.ClusterView;
import dev.tidemark.internal.connector.elasticsearch.reading.CursorField;
import dev.tidemark.internal.connector.elasticsearch.reading.Fetch;
import dev.tidemark.internal.connector.elasticsearch.reading.Indices;
import dev.tidemark.internal.connector.elasticsearch.reading.MappingLoader;
import dev.tidemark.internal.connector.elasticsearch.reading.PageSize;
import dev.tidemark.internal.connector.elasticsearch.reading.Part;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchCursors;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchPager;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchQuery;
import dev.tidemark.internal.connector.elasticsearch.reading.SearchTarget;
import dev.tidemark.internal.document.Cursor;
import dev.tidemark.internal.document.CursorKind;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.spi.source.SnapshotLostException;
import dev.tidemark.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tries each thing that a run does, and goes on for as long as that makes sense. */
final class ClusterChecks {
    static final Caveat UNSEQUENCED = new Caveat(
            SearchCode.NO_SEQUENCE_NUMBERS,
            "Changes",
            "These indices offer no sequence numbers, so edits are found by the cursor, and the rest by counts.",
            "Set the cursor on every write, or repair the table from time to time.");

    private final SearchSettings.Server server;
    private final Indices indices;
    private final List<CheckReport.Finding> findings = new ArrayList<>();
    private boolean sequenced;

    ClusterChecks(SearchSettings.Server server, Indices indices) {
        this.server = server;
        this.indices = indices;
    }

    List<CheckReport.Finding> run(@Nullable FieldPath cursor) {
        if (attempt(indices.cluster().product().label, this::access)
                && attempt("Documents", this::documents)
                && cursor != null) {
            attempt("Cursor", () -> cursor(cursor));
        }
        return List.copyOf(findings);
    }

    /** The indices that a pattern fits but the server leaves out. Those of the system, with a dot in front, do not count. */
    static List<Caveat> skipped(Indices indices, Mappings read) {
        if (!indices.names().contains("*")) {
            return List.of();
        }
        Call resolve = Call.get("/_resolve/index" + Call.segment(indices.names()) + "?expand_wildcards=all");
        List<String> names = indices.cluster()
                .ifAllowed(resolve)
                .orElse(MissingNode.getInstance())
                .path("indices")
                .valueStream()
                .map(index -> index.path("name").asText())
                .filter(name -> !name.startsWith(".") && !read.byIndex().containsKey(name))
                .toList();
        return names.isEmpty()
                ? List.of()
                : List.of(new Caveat(
                        SearchCode.INDICES_SKIPPED,
                        "Indices",
                        "The pattern leaves out closed and hidden indices: " + Caveat.list(names) + ".",
                        "To export them, open those that are closed, and name those that are hidden in full."));
    }

    private void access() {
        Mappings mappings = MappingLoader.load(indices);
        int count = mappings.byIndex().size();
        findings.add(CheckReport.Finding.ok(
                indices.cluster().product().label,
                indices.cluster().subject() + " answers, and " + indices.names() + " stands for " + count
                        + (count == 1 ? " index." : " indices.")));
        boolean credentials = server.user() != null || server.apiKey() != null;
        if (credentials
                && !indices.cluster().connection().isLocal()
                && server.urls().stream().anyMatch(url -> url.getScheme().equals("http"))) {
            findings.add(CheckReport.Finding.warning(
                    SearchCode.CREDENTIALS_UNENCRYPTED,
                    "Encryption",
                    "The credentials cross the network unencrypted.",
                    "Write https:// in url."));
        }
        mappings.warnings().forEach(warning -> findings.add(warning.finding()));
    }

    private void documents() {
        try (ClusterView view = ClusterView.open(indices)) {
            view.mappings().requireSource(indices.extras());
            SearchTarget first = view.targets(null).get(0);
            Map<String, Object> search = Part.of(SearchQuery.ALL).search(indices.filter());
            search.put("sort", first.order(false));
            new SearchPager(indices, Fetch.documents(indices, view.mappings()), first, search, new PageSize(0))
                    .read(hit -> false);
            sequenced = view.layout().sequenced();
            findings.add(CheckReport.Finding.ok(
                    "Documents", Words.count(indices.count(SearchQuery.ALL), "document") + " can be read."));
            if (!sequenced) {
                findings.add(UNSEQUENCED.finding());
            }
            skipped(indices, view.mappings()).forEach(warning -> findings.add(warning.finding()));
        } catch (SnapshotLostException e) {
            throw CommonCode.SERVICE_ERROR.transientFailure(Words.sentence(e.getMessage()), e);
        }
    }

    private void cursor(FieldPath path) {
        SearchCursors cursors = new SearchCursors(indices);
        Optional<CursorKind> kind = cursors.kind(path, null);
        if (kind.isEmpty()) {
            String detail = "No document has a time or a number in " + path + ".";
            String remedy = "Check cursor.field; names are case-sensitive.";
            findings.add(
                    indices.count(SearchQuery.ALL) == 0
                            ? CheckReport.Finding.warning(CommonCode.INVALID_SETTING, "Cursor", detail, remedy)
                            : CheckReport.Finding.failed(CommonCode.INVALID_SETTING, "Cursor", detail, remedy));
            return;
        }
        CursorField field = cursors.field(new Cursor(path, kind.get()));
        findings.add(CheckReport.Finding.ok(
                "Cursor",
                path + " is mapped as " + String.join(" or ", field.types()) + " and read as "
                        + kind.get().spelling() + "."));
        field.warnings(!sequenced).forEach(warning -> findings.add(warning.finding()));
        long untracked = sequenced ? 0 : indices.count(SearchQuery.ALL.andNot(field.tracked()));
        if (untracked > 0) {
            findings.add(CheckReport.Finding.warning(
                    SearchCode.CURSOR_PARTLY_INDEXED,
                    "Cursor",
                    path + " has no usable value in " + Words.count(untracked, "document")
                            + ", so only a repair sees edits to them.",
                    "Set it on every write, or repair the table from time to time.",
                    Remedy.REPAIR));
        }
    }

    private boolean attempt(String subject, Runnable step) {
        try {
            step.run();
            return true;
        } catch (TidemarkException failure) {
            if (failure.kind() == TidemarkException.Kind.STOPPED) {
                throw failure;
            }
            findings.add(CheckReport.Finding.failed(subject, failure));
            return false;
        }
    }
}
