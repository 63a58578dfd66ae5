package dev.tidemark.internal.deploy;

import dev.tidemark.api.Code;

enum DeployCode implements Code {
    /** The export needs something that a cloud job does not have. */
    NOT_DEPLOYABLE,
    /** The export has no schedule, so the job gets a daily one. */
    DEFAULT_SCHEDULE,
    /** The scripts cannot know every role that the job needs. */
    GRANTS_INCOMPLETE
}
