package dev.tidemark.internal.settings;

import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a destination in Google Cloud runs. Its staging bucket is reached in the same way, and its job is deployed there.
 *
 * @param id the project that pays
 * @param grants the roles that writing the table takes
 */
public record GoogleProject(
        String id,
        @Nullable String location,
        GoogleLogin login,
        @Nullable URI endpoint,
        List<Grant> grants) {}
