/** Sends notices to webhooks, one message for a whole pass, and calls heartbeat addresses. */
@NullMarked
package dev.tidemark.workbench.notices;

import org.jspecify.annotations.NullMarked;
