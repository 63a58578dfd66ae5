package dev.tidemark.internal.follow;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.schema.Column;
import dev.tidemark.internal.spi.warehouse.AppendOutcome;
import dev.tidemark.internal.spi.warehouse.WriteStream;
import java.util.List;

/** Adds rows to one stream, each exactly once: after any fault it sends the same rows to the same offset again. */
final class Appender implements AutoCloseable {
    enum Result {
        WRITTEN,
        /** The stream takes no more. It may have any number of the rows, from the first. */
        ENDED,
        /** A row cannot be streamed, as when it is more than a request takes. The stream has those before it. */
        REFUSED
    }

    private final WriteStream stream;
    private final List<Column> columns;
    private final RetryLoop retryLoop;
    private long rows;

    Appender(WriteStream stream, List<Column> columns, RetryLoop retryLoop) {
        this.stream = stream;
        this.columns = columns;
        this.retryLoop = retryLoop;
    }

    String name() {
        return stream.name();
    }

    /** How many have been acknowledged, which is the offset of the next. */
    long rows() {
        return rows;
    }

    Result append(List<byte[]> lines) {
        int from = 0;
        long bytes = 0;
        for (int i = 0; i < lines.size(); i++) {
            if (i > from && bytes + lines.get(i).length > WriteStream.USUAL_APPEND_BYTES) {
                Result result = send(lines.subList(from, i));
                if (result != Result.WRITTEN) {
                    return result;
                }
                from = i;
                bytes = 0;
            }
            bytes += lines.get(i).length;
        }
        return lines.isEmpty() ? Result.WRITTEN : send(lines.subList(from, lines.size()));
    }

    /** As the last use of the stream, since the outcome is not looked at. */
    void appendLast(byte[] line) {
        stream.append(rows, columns, List.of(line));
    }

    @Override
    public void close() {
        stream.close();
    }

    private Result send(List<byte[]> lines) {
        AppendOutcome outcome = retryLoop.call(() -> attempt(lines));
        if (outcome == AppendOutcome.APPENDED || outcome == AppendOutcome.ALREADY_WRITTEN) {
            rows += lines.size();
            return Result.WRITTEN;
        } else if (outcome != AppendOutcome.TOO_LARGE) {
            return Result.ENDED;
        } else if (lines.size() == 1) {
            return Result.REFUSED;
        }
        int half = lines.size() / 2;
        Result first = send(lines.subList(0, half));
        return first == Result.WRITTEN ? send(lines.subList(half, lines.size())) : first;
    }

    private AppendOutcome attempt(List<byte[]> lines) {
        AppendOutcome outcome = stream.append(rows, columns, lines);
        if (outcome == AppendOutcome.SCHEMA_NOT_NOTICED) {
            throw CommonCode.SERVICE_ERROR.transientFailure(
                    "BigQuery takes no streamed rows for a new column yet.", null);
        }
        return outcome;
    }
}
