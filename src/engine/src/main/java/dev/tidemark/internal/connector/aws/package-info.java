/** What the connectors to Amazon's services share. */
@NullMarked
package dev.tidemark.internal.connector.aws;

import org.jspecify.annotations.NullMarked;
