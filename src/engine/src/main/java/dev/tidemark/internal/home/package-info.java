/** The user's Tidemark folder, and the locks that processes on one machine take in it. */
@NullMarked
package dev.tidemark.internal.home;

import org.jspecify.annotations.NullMarked;
