package dev.tidemark.internal.table.view;

import dev.tidemark.api.Code;

/** What can keep a view from being as the export asks. None of it stops a run, since the table is right all the same. */
enum ViewCode implements Code {
    /** The field that a view is to show has no column, or is no array or map. */
    VIEW_WITHOUT_FIELD,
    VIEW_COLUMNS_COLLIDE,
    /** The warehouse refused to make, list or drop a view. */
    VIEW_NOT_KEPT
}
