/** What is done to many exports at once, and the dialogs that ask how. */
@NullMarked
package dev.tidemark.desktop.bulk;

import org.jspecify.annotations.NullMarked;
