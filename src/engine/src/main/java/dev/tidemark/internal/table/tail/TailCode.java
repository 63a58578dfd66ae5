package dev.tidemark.internal.table.tail;

import dev.tidemark.api.Code;

/** What streamed rows can stand in the way of, and what can keep them from being folded. */
enum TailCode implements Code {
    TABLE_STREAMED,
    TAIL_INCOMPLETE,
    FOLD_OVERTAKEN
}
