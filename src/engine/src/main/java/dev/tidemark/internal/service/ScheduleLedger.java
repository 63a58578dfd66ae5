package dev.tidemark.internal.service;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.NewFiles;
import dev.tidemark.internal.support.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How far each schedule has been kept. Losing it costs one run more or less, and never a row. */
public final class ScheduleLedger {
    private static final Logger LOG = LoggerFactory.getLogger(ScheduleLedger.class);
    private static final int VERSION = 1;

    /**
     * @param doneUntil no time up to this one is owed
     * @param failures in a row, since the last regular time
     * @param retry when to try again, ahead of the next regular time
     * @param missedSince when the last scheduled run that went well began, if that was before {@code doneUntil}
     * @param isNew whether it is only where the counting began
     */
    record Mark(
            @JsonProperty("settled") Instant doneUntil,
            int failures,
            @Nullable Instant retry,
            @Nullable Instant missedSince,
            @JsonProperty("new") boolean isNew) {
        Mark {
            Objects.requireNonNull(doneUntil);
        }

        Mark(Instant doneUntil) {
            this(doneUntil, 0, null, null, true);
        }

        /** After this, the schedule's times have had no run of the scheduler that went well. */
        Instant keptUntil() {
            return Objects.requireNonNullElse(missedSince, doneUntil);
        }
    }

    private record Stored(int version, @Nullable Map<String, Mark> marks) {}

    private final Path file;
    private final Map<String, Mark> marks = new HashMap<>();
    private boolean changed;

    public ScheduleLedger(Path file) {
        this.file = file;
        try {
            Stored stored = Json.MAPPER.readValue(Files.readAllBytes(file), Stored.class);
            if (stored != null && stored.marks() != null) {
                Json.requireFormat(stored.version(), VERSION, file.toString());
                marks.putAll(stored.marks());
            }
        } catch (IOException e) {
            LOG.debug("The schedules start anew: {}", e.getClass().getSimpleName());
        }
    }

    Optional<Mark> find(Task task) {
        return Optional.ofNullable(marks.get(task.key()));
    }

    void put(Task task, Mark mark) {
        changed |= !mark.equals(marks.put(task.key(), mark));
    }

    void retain(Predicate<String> keys) {
        changed |= marks.keySet().removeIf(keys.negate());
    }

    /** Only for the process that holds the scheduler's lock. */
    void save() {
        if (!changed) {
            return;
        }
        try {
            Path draft = PrivateFiles.createFile(file.resolveSibling(file.getFileName() + ".tmp"));
            NewFiles.replace(Files.writeString(draft, Json.write(new Stored(VERSION, marks))), file);
            changed = false;
        } catch (IOException e) {
            throw CommonCode.FILE_ERROR.unavailable(
                    file + " cannot be written, so a restart may repeat a run.",
                    "Check that you may write there, and that the disk has room.",
                    e);
        }
    }
}
