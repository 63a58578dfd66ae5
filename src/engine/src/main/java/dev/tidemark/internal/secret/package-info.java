/** Says where a secret is, and fetches it as late as possible. */
@NullMarked
package dev.tidemark.internal.secret;

import org.jspecify.annotations.NullMarked;
