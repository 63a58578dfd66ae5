package dev.tidemark.internal.connector.elasticsearch;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tidemark.api.CheckReport;
import dev.tidemark.api.TidemarkException;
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
    private final SearchSettings.Server server;
    private final Indices indices;
    private final List<CheckReport.Finding> findings = new ArrayList<>();

    ClusterChecks(SearchSettings.Server server, Indices indices) {
        this.server = server;
        this.indices = indices;
    }

    List<CheckReport.Finding> run(@Nullable FieldPath cursor) {
        if (attempt("Elasticsearch", this::access) && attempt("Documents", this::documents) && cursor != null) {
            attempt("Cursor", () -> cursor(cursor));
        }
        return List.copyOf(findings);
    }

    /** The indices that a pattern fits but the server leaves out. Those of the system, with a dot in front, do not count. */
    static List<Warning> skipped(Indices indices, Mappings read) {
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
                : List.of(new Warning(
                        "Indices",
                        "The pattern leaves out closed and hidden indices: " + Warning.list(names) + ".",
                        "To export them, open those that are closed, and name those that are hidden in full."));
    }

    private void access() {
        Mappings mappings = MappingLoader.load(indices);
        int count = mappings.byIndex().size();
        findings.add(CheckReport.Finding.ok(
                "Elasticsearch",
                indices.cluster().subject() + " answers, and " + indices.names() + " stands for " + count
                        + (count == 1 ? " index." : " indices.")));
        boolean credentials = server.user() != null || server.apiKey() != null;
        if (credentials
                && !indices.cluster().connection().isLocal()
                && server.urls().stream().anyMatch(url -> url.getScheme().equals("http"))) {
            findings.add(CheckReport.Finding.warning(
                    "Encryption", "The credentials cross the network unencrypted.", "Write https:// in url."));
        }
        mappings.warnings().forEach(warning -> findings.add(warning.finding()));
    }

    private void documents() {
        PointInTime view = new PointInTime(indices, PointInTime.open(indices));
        try {
            view.mappings().requireSource(indices.extras());
            Map<String, Object> search = new Part(SearchQuery.ALL, 0, 1, 0).search(indices.filter());
            new SearchPager(indices, view.mappings(), view, search, new PageSize(0)).read(hit -> false);
            findings.add(CheckReport.Finding.ok(
                    "Documents", Words.count(indices.count(SearchQuery.ALL), "document") + " can be read."));
            skipped(indices, view.mappings()).forEach(warning -> findings.add(warning.finding()));
        } catch (SnapshotLostException e) {
            throw TidemarkException.transientFault(Words.sentence(e.getMessage()), e);
        } finally {
            view.close();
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
                            ? CheckReport.Finding.warning("Cursor", detail, remedy)
                            : CheckReport.Finding.failed("Cursor", detail, remedy));
            return;
        }
        CursorField field = cursors.field(new Cursor(path, kind.get()));
        findings.add(CheckReport.Finding.ok(
                "Cursor",
                path + " is mapped as " + String.join(" or ", field.types()) + " and read as "
                        + kind.get().spelling() + "."));
        field.warnings().forEach(warning -> findings.add(warning.finding()));
        long untracked = indices.count(SearchQuery.ALL.andNot(field.tracked()));
        if (untracked > 0) {
            findings.add(CheckReport.Finding.warning(
                    "Cursor",
                    path + " has no usable value in " + Words.count(untracked, "document")
                            + ", so only full scans read them.",
                    "Set it on every write, or run verify --repair from time to time."));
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
