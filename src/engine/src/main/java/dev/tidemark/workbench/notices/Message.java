package dev.tidemark.workbench.notices;

import static dev.tidemark.workbench.text.Figures.word;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.base.Ascii;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.RunSummary;
import dev.tidemark.workbench.text.Flags;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The body of one POST. Its own fields are those of the most urgent notice, so that a receiver which knows only of single
 * failures still finds one.
 *
 * @param text what a chat shows
 */
record Message(String text, @JsonUnwrapped Item first, Instant time, List<Item> notices) {
    private static final int MOST_LINES = 15;
    private static final int MOST_NAMES = 5;
    private static final int LONGEST_DETAIL = 1_000;

    record Item(
            String export,
            @Nullable String kind,
            String status,
            String runId,
            String detail,
            @Nullable Failure failure) {}

    record Failure(String kind, String code, String problem, String remedy) {}

    /** Notices that differ only in their export share a line. */
    private record Line(Notice.Topic topic, PastRun.@Nullable Kind kind, String detail) {}

    static Message of(Collection<Notice> all, Instant time) {
        List<Notice> notices = all.stream()
                .sorted(Comparator.comparing(Notice::topic)
                        .thenComparing(notice -> notice.ref().name()))
                .toList();
        List<Item> items = notices.stream().map(Message::item).toList();
        return new Message(escaped(text(notices)), items.get(0), time, items);
    }

    private static String text(List<Notice> notices) {
        Map<Line, List<String>> names = notices.stream()
                .collect(groupingBy(
                        notice -> new Line(
                                notice.topic(), notice.failure() == null ? null : notice.kind(), notice.detail()),
                        LinkedHashMap::new,
                        mapping(notice -> notice.ref().name(), toList())));
        List<String> lines = names.entrySet().stream()
                .limit(MOST_LINES)
                .map(line -> line(line.getKey(), line.getValue()))
                .toList();
        int left = names.values().stream().skip(MOST_LINES).mapToInt(List::size).sum();
        return (lines.size() == 1 ? "Tidemark: " : "Tidemark:\n")
                + String.join("\n", lines)
                + (left == 0 ? "" : "\nThere is news of " + left + " more.");
    }

    private static String line(Line line, List<String> names) {
        List<String> others = names.subList(1, Math.min(names.size(), MOST_NAMES));
        int unnamed = names.size() - 1 - others.size();
        return ((line.kind == null ? "" : word(line.kind) + " of ") + names.get(0) + " " + line.topic.headline + ". "
                                + Ascii.truncate(line.detail, LONGEST_DETAIL, "…"))
                        .strip()
                + (others.isEmpty()
                        ? ""
                        : " The same goes for " + String.join(", ", others)
                                + (unnamed == 0 ? "." : " and " + unnamed + " more."));
    }

    /** Slack takes {@code <…>} for a link or a mention, and a problem can quote a document's name. */
    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    private static Item item(Notice notice) {
        RunSummary.Failure failure = notice.failure();
        return new Item(
                notice.ref().name(),
                notice.kind() == null ? null : word(notice.kind()),
                word(notice.topic()),
                notice.runId(),
                notice.detail(),
                failure == null
                        ? null
                        : new Failure(word(failure.kind()), failure.code(), failure.problem(), Flags.remedy(failure)));
    }
}
