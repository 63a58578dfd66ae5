/** Export files and connections, read into plain records. */
@NullMarked
package dev.tidemark.internal.settings;

import org.jspecify.annotations.NullMarked;
