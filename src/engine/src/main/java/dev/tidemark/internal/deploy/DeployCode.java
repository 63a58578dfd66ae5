package dev.tidemark.internal.deploy;

import dev.tidemark.api.Code;

enum DeployCode implements Code {
    /** The export needs something that a container does not have. */
    NOT_DEPLOYABLE,
    /** The export has no schedule, so its copy gets one. */
    DEFAULT_SCHEDULE,
    /** The scripts cannot know every role that the job needs. */
    GRANTS_INCOMPLETE,
    /** A server has an address that Cloud Run reaches only through a VPC. */
    PRIVATE_ADDRESS
}
