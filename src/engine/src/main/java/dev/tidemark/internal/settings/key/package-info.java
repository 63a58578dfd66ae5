/** The declaration of a setting, from which its parser, its JSON schema and its field in a form derive. */
@NullMarked
package dev.tidemark.internal.settings.key;

import org.jspecify.annotations.NullMarked;
