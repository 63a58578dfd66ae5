/** Keeps the schedules of the home's exports, and tells their webhooks. */
@NullMarked
package dev.tidemark.workbench.schedules;

import org.jspecify.annotations.NullMarked;
