package dev.tidemark.internal.exportfile;

import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Retention;
import dev.tidemark.internal.settings.Units;
import dev.tidemark.internal.settings.key.Input;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Section;
import dev.tidemark.internal.settings.key.Syntax;
import java.time.Duration;

/** Reads the {@code retain} section. */
final class RetainReader {
    private static final Syntax<Duration> PERIOD = Syntax.of(setting -> {
                // Of all settings, this is the one where minutes for months would cost the history.
                if (setting.text().strip().matches("(?i)[\\d.]+\\s*m")) {
                    throw setting.error("could be minutes or months.", "Write days, such as 90d, or minutes as 30min.");
                }
                return setting.as(Units::duration);
            })
            .unless(
                    Duration::isZero,
                    "could mean that nothing is kept, or everything.",
                    "Leave it out to keep everything, or write a short time such as 1h.");

    private static final Key<Duration> HISTORY = Key.of(
                    "history", PERIOD, "How long a version stays once another has superseded it, such as 90d.")
            .shown(input("Keep old versions for", "Such as 90d. A document’s newest row always stays."));
    private static final Key<Duration> DELETED = Key.of(
                    "deleted", PERIOD, "How long a document's values stay once it is deleted, such as 30d.")
            .shown(input("Keep deleted documents for", "Such as 30d. Then their values are removed for good."));

    static final Key<Retention> RETAIN = Key.of(
            "retain",
            Syntax.section(
                    Keys.of(HISTORY, DELETED), retain -> new Retention(retain.orNull(HISTORY), retain.orNull(DELETED))),
            "When old versions and deleted documents leave the table. Left out: never.");

    private RetainReader() {}

    static void refuseContradictions(Export export, Section root) {
        if (!export.retain().equals(Retention.FOR_EVER) && !ViewsReader.keepsHistory(export)) {
            throw root.error(
                    RETAIN,
                    "is for mode append, since the other modes keep no old version and no deleted document.",
                    "Remove it.");
        }
    }

    private static Input input(String label, String hint) {
        return Input.export(label).hint(hint).prompt("Ever").onlyFor(Export.class, ViewsReader::keepsHistory);
    }
}
