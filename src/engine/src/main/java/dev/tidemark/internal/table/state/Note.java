package dev.tidemark.internal.table.state;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import dev.tidemark.api.Verdict;
import dev.tidemark.internal.spi.source.Position;
import java.io.UncheckedIOException;
import java.util.Optional;

/**
 * A checkpoint in the description of the state table, which costs no job to write or to read. It is outside the
 * transaction, so it counts only beside the run that it names. Without it the next run merely reads a little more.
 *
 * @param checkpoint with only those parts of the position that differ from the state row's
 */
record Note(String runId, Checkpoint checkpoint) {
    private static final int LONGEST = 16_000;
    private static final String SEPARATOR = "\n\n";

    /** Empty if the position has changed by more than a description can hold. */
    static Optional<String> write(State state, Checkpoint checkpoint) {
        MapDifference<String, String> change = Maps.difference(
                state.published().position().parts(), checkpoint.position().parts());
        Position changed = new Position(Maps.filterKeys(
                checkpoint.position().parts(), part -> !change.entriesInCommon().containsKey(part)));
        Verdict verdict = checkpoint.verdict();
        String text = "Tidemark's state."
                + (verdict == null
                        ? ""
                        : " Last checked at " + verdict.checkedAt() + ": " + StateChange.word(verdict) + ".")
                + SEPARATOR + PackedJson.write(new Note(state.runId(), checkpoint.with(changed)), LONGEST / 2);
        return Optional.of(text)
                .filter(whole ->
                        whole.length() <= LONGEST && change.entriesOnlyOnLeft().isEmpty());
    }

    /** Anyone may edit a description, so one that cannot be read is as good as none. */
    static Checkpoint read(String description, String runId, Checkpoint published) {
        int start = description.indexOf(SEPARATOR);
        if (start < 0) {
            return published;
        }
        try {
            Note note = PackedJson.read(description.substring(start + SEPARATOR.length()), Note.class);
            return runId.equals(note.runId)
                    ? note.checkpoint.with(published.position().with(note.checkpoint.position()))
                    : published;
        } catch (UncheckedIOException | IllegalArgumentException e) {
            return published;
        }
    }
}
