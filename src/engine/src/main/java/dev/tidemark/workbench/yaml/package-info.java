/** Changes YAML files and keeps their comments and order. */
@NullMarked
package dev.tidemark.workbench.yaml;

import org.jspecify.annotations.NullMarked;
