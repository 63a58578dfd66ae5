package dev.tidemark.desktop.schedule;

/** Who keeps a schedule. */
public enum Keeper {
    /** The resident scheduler, which is installed if none runs. */
    COMPUTER,
    /** For following only. No file is changed. */
    WINDOW,
    /** The file is only saved. */
    ELSEWHERE
}
