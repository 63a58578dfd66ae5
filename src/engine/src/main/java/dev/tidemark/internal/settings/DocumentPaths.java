package dev.tidemark.internal.settings;

import dev.tidemark.internal.document.FieldPath;
import java.util.List;

/**
 * How a source names its documents, where each has a path of collections and ids.
 *
 * @param root what precedes a path in the document's full name, ending in a slash
 * @param wildcards those of the export's path in their order, braces included
 * @param oneCollection whether all documents are in one collection, so that an id alone tells the path
 * @param orderedBy the fields, beside the cursor and the name, whose values the source writes into the edges of batches
 */
public record DocumentPaths(String root, List<String> wildcards, boolean oneCollection, List<FieldPath> orderedBy) {}
