/** A made-up shop to try Tidemark on. */
@NullMarked
package dev.tidemark.workbench.demo;

import org.jspecify.annotations.NullMarked;
