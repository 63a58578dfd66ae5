package dev.tidemark.workbench.history;

import dev.tidemark.api.Code;

enum HistoryCode implements Code {
    HISTORY_UNUSABLE,
    RUN_NOT_RECORDED,
    DIFFERENCES_UNREPAIRED
}
