package dev.tidemark.workbench.data;

import dev.tidemark.api.Cost;
import dev.tidemark.workbench.editing.ExportRef;
import org.jspecify.annotations.Nullable;

/** The most that answering a question costs. Only a quote can be run, and its queries are held to it. */
public final class Quote {
    /** @param bytesBilled by the warehouse's estimate */
    record Query(String sql, long bytesBilled) {
        /** Leaves room for the rows that arrive while the user decides. */
        long mostBytesBilled() {
            return bytesBilled + bytesBilled / 10 + 50_000_000;
        }
    }

    final ExportRef ref;
    final Query rows;
    final @Nullable Query count;
    private final Question question;
    private final Cost cost;

    Quote(ExportRef ref, Question question, Query rows, @Nullable Query count, double pricePerByte) {
        this.ref = ref;
        this.question = question;
        this.rows = rows;
        this.count = count;
        long bytes = rows.bytesBilled() + (count == null ? 0 : count.bytesBilled());
        this.cost = new Cost(0, bytes, (double) bytes * pricePerByte);
    }

    public Question question() {
        return question;
    }

    public Cost cost() {
        return cost;
    }

    public boolean isFree() {
        return cost.bytesBilled() == 0;
    }
}
