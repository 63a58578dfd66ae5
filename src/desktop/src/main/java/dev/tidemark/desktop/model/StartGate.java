package dev.tidemark.desktop.model;

import dev.tidemark.workbench.editing.ExportRef;
import java.util.List;

/** Stands before whatever writes to the tables of exports, and may put a question first. */
public interface StartGate {
    /** @param start called later, or never if the user declines */
    void pass(List<ExportRef> files, Runnable start);
}
