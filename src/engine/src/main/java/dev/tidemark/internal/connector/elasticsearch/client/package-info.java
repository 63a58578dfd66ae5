/** Reaches a cluster: settings, TLS, signing, retries, and errors put into words. */
@NullMarked
package dev.tidemark.internal.connector.elasticsearch.client;

import org.jspecify.annotations.NullMarked;
