/** Decides what is due and starts it, and registers the process that does so with the system. */
@NullMarked
package dev.tidemark.internal.service;

import org.jspecify.annotations.NullMarked;
