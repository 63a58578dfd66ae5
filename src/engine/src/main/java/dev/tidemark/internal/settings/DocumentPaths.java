package dev.tidemark.internal.settings;

import java.util.List;

/**
 * How a source names its documents, where each has a path of collections and ids.
 *
 * @param root what precedes a path in the document's full name, ending in a slash
 * @param wildcards those of the export's path in their order, braces included
 * @param oneCollection whether all documents are in one collection, so that an id alone tells the path
 */
public record DocumentPaths(String root, List<String> wildcards, boolean oneCollection) {}
