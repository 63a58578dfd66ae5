/** Enters each outcome in the table's logbook, tells the webhook what has changed, and reads the tables' health. */
@NullMarked
package dev.tidemark.workbench.status;

import org.jspecify.annotations.NullMarked;
