/** The fields of the forms, as the declarations of the settings give them. */
@NullMarked
package dev.tidemark.workbench.form;

import org.jspecify.annotations.NullMarked;
