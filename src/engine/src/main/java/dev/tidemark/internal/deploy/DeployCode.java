package dev.tidemark.internal.deploy;

import dev.tidemark.api.Code;

enum DeployCode implements Code {
    /** The export needs something that a cloud job does not have. */
    NOT_DEPLOYABLE
}
