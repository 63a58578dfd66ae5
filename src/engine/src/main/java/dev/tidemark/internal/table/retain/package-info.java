/** Takes old versions and deleted documents out of a table when their time is up. */
@NullMarked
package dev.tidemark.internal.table.retain;

import org.jspecify.annotations.NullMarked;
