package dev.tidemark.workbench.form;

import java.util.List;
import java.util.Map;

/**
 * One field of a form. A text that is empty is left out.
 *
 * @param path its setting's keys, from the top of the file or of the connection
 * @param prompt stands in the field while it is empty; for a switch, its default
 * @param whenMissing the remedy, if a connection needs it wherever the form offers it
 * @param login the way of logging in that it belongs to
 * @param choices each value with its name, the default first
 * @param isList whether commas separate several values
 * @param isShorthand whether a file may write its value in the place of its section
 * @param applies false if it has no effect on the export as it stands
 */
public record FormItem(
        List<String> path,
        Control control,
        String label,
        String hint,
        String prompt,
        String whenMissing,
        String login,
        Map<String, String> choices,
        boolean isWide,
        boolean isList,
        boolean isShorthand,
        boolean applies) {

    public enum Control {
        TEXT,
        CODE,
        CHOICE,
        SWITCH,
        FILE,
        NEW_FILE,
        SECRET,
        /** A secret in which spaces count. */
        PASSWORD,
        /** Google's ways of logging in, which fill one setting. */
        GOOGLE_LOGIN
    }

    FormItem withPrompt(String other) {
        return new FormItem(
                path, control, label, hint, other, whenMissing, login, choices, isWide, isList, isShorthand, applies);
    }

    /** Such as {@code cursor.field}. */
    public String key() {
        return String.join(".", path);
    }

    public boolean isSecret() {
        return control == Control.SECRET || control == Control.PASSWORD;
    }

    /** Whether it says who the user is, and not where the data is. */
    public boolean isOfLogin() {
        return !login.isEmpty() || control == Control.GOOGLE_LOGIN;
    }
}
