/** Reads export files and {@code connections.yaml}, and declares the keys that belong to no connector. */
@NullMarked
package dev.tidemark.internal.exportfile;

import org.jspecify.annotations.NullMarked;
