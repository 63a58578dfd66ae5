package dev.tidemark.internal.export.plan;

import dev.tidemark.api.Code;

/** What planning can find wrong. */
public enum PlanCode implements Code {
    CURSOR_UNUSABLE,
    CURSOR_MISSING,
    CURSOR_IN_FUTURE,
    WATERMARK_PULLED_BACK,
    DELETED_RULE_CHANGED,
    /** An adopted table's rows have no key, so nothing up to its first watermark can be read. */
    ADOPTED_WITHOUT_KEY,
    FEWER_BATCHES,

    NOTHING_TO_COMPARE,
    COSTLY_FLUSHES
}
