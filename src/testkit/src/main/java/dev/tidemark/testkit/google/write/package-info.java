/** The committed streams of BigQuery's Storage Write API. */
package dev.tidemark.testkit.google.write;
