/** Keeps secrets in the keychain, and asks for those that it lacks. */
@NullMarked
package dev.tidemark.workbench.secrets;

import org.jspecify.annotations.NullMarked;
