package dev.tidemark.workbench.text;

import java.util.List;

/** Ranks exit codes, so that one can stand for several results. */
public final class ExitCodes {
    public static final int DIFFERS = 3;
    public static final int STOPPED = 130;

    private static final List<Integer> BY_URGENCY = List.of(0, DIFFERS, 4, 1, 2, STOPPED);

    private ExitCodes() {}

    public static int worse(int one, int other) {
        return BY_URGENCY.indexOf(other) > BY_URGENCY.indexOf(one) ? other : one;
    }
}
