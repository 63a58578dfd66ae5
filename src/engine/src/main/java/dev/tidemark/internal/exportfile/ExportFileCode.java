package dev.tidemark.internal.exportfile;

import dev.tidemark.api.Code;

enum ExportFileCode implements Code {
    /** The file holds a secret itself, where it should refer to it. */
    PLAIN_TEXT_SECRET,
    /** A setting has no effect. */
    IGNORED_SETTING
}
