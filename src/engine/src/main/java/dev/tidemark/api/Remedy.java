package dev.tidemark.api;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A step that may end a failure or a warning. The terminal shows it as a flag, and the window as a button.
 *
 * @param setting for {@link Action#SET}, the setting's path in the export file, such as {@code destination.mode}
 * @param value the setting's new value, or the option's where Tidemark can suggest one
 */
public record Remedy(
        Action action, @Nullable String setting, @Nullable String value) implements Serializable {
    public static final Remedy RELOAD = new Remedy(Action.RELOAD, null, null);
    public static final Remedy RESTART = new Remedy(Action.RESTART, null, null);
    public static final Remedy ALLOW_DELETES = new Remedy(Action.ALLOW_DELETES, null, null);
    public static final Remedy NEW_HASH_KEY = new Remedy(Action.NEW_HASH_KEY, null, null);
    public static final Remedy SINCE = new Remedy(Action.SINCE, null, null);
    public static final Remedy UNTIL = new Remedy(Action.UNTIL, null, null);
    public static final Remedy DATE = new Remedy(Action.DATE, null, null);
    public static final Remedy CONFIRM = new Remedy(Action.CONFIRM, null, null);
    public static final Remedy REPAIR = new Remedy(Action.REPAIR, null, null);
    public static final Remedy MIGRATE = new Remedy(Action.MIGRATE, null, null);
    public static final Remedy FOLLOW = new Remedy(Action.FOLLOW, null, null);
    public static final Remedy ADMIT = new Remedy(Action.ADMIT, null, null);
    public static final Remedy DEBUG = new Remedy(Action.DEBUG, null, null);

    /** The first seven are the {@link RunOptions} of those names. */
    public enum Action {
        RELOAD,
        RESTART,
        ALLOW_DELETES,
        NEW_HASH_KEY,
        SINCE,
        UNTIL,
        DATE,
        /** Compare the whole source with the table, and publish what differs. */
        REPAIR,
        /** Bring the table in line with the settings under {@code fields}, and keep its rows. */
        MIGRATE,
        FOLLOW,
        /** Change a setting in the export file. */
        SET,
        /** Look at the logs and stack traces. */
        DEBUG,
        /** Reload with {@link RunOptions#withConfirmed}, once someone has seen what that removes. */
        CONFIRM,
        /** Consent to a held member of a file of many. The value names it. */
        ADMIT
    }

    public static Remedy set(String setting, String value) {
        return new Remedy(Action.SET, setting, value);
    }

    public Remedy withValue(String suggestion) {
        return new Remedy(action, setting, suggestion);
    }
}
