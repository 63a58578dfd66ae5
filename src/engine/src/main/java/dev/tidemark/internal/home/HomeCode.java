package dev.tidemark.internal.home;

import dev.tidemark.api.Code;

public enum HomeCode implements Code {
    /** Another run into the same destination is under way on this machine. */
    ALREADY_RUNNING
}
