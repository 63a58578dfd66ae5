package dev.tidemark.internal.settings;

import dev.tidemark.internal.document.FieldPath;
import java.util.List;

/**
 * The {@code views} section of an export.
 *
 * @param children the arrays and maps that each get a view of their elements
 */
public record ViewSettings(List<FieldPath> children, boolean flat, boolean history) {
    public static final ViewSettings NONE = new ViewSettings(List.of(), false, false);
}
