package dev.tidemark.internal.settings;

/**
 * The table of the Firebase extension, in place of typed columns.
 *
 * @param oldData whether {@code old_data} is filled
 * @param pathParams whether the wildcards' values go to {@code path_params}
 */
public record FirebaseLayout(boolean oldData, boolean pathParams) {}
