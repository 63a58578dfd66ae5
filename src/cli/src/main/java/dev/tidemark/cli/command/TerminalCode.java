package dev.tidemark.cli.command;

import dev.tidemark.api.Code;

/** The codes of the command line's own failures. */
public enum TerminalCode implements Code {
    NO_DISPLAY,
    TERMINAL_UNREADABLE
}
