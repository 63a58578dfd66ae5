package dev.tidemark.internal.service;

import dev.tidemark.api.Code;

public enum ServiceCode implements Code {
    /** systemd, launchd or Task Scheduler cannot be reached, or refused. */
    SERVICE_MANAGER,
    /** The system could not start Tidemark from where it is now. */
    NOT_INSTALLABLE,
    /** Another scheduler is at work for this home. */
    SCHEDULER_RUNNING,
    PORT_UNAVAILABLE,
    WEBHOOK_UNDELIVERED
}
