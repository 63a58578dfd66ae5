/** Runs, checks and deploys export files, and records what happened. */
@NullMarked
package dev.tidemark.workbench.operations;

import org.jspecify.annotations.NullMarked;
