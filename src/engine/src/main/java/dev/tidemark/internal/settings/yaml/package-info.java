/** YAML as people write it: values that know their file and line, within limits. */
@NullMarked
package dev.tidemark.internal.settings.yaml;

import org.jspecify.annotations.NullMarked;
