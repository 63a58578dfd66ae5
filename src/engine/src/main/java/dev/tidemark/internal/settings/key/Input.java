package dev.tidemark.internal.settings.key;

import dev.tidemark.internal.settings.Job;
import java.util.List;
import java.util.function.Predicate;

/**
 * How a form offers a setting. A text that is empty is left out.
 *
 * @param ofConnection whether it is in the form for a connection, and not in an export's Settings
 * @param hint stands below the field
 * @param prompt stands in the field while it is empty, in place of the key's default
 * @param whenMissing the remedy, if a connection needs the setting wherever the form offers it
 * @param login the way of logging in that the setting belongs to. The form offers one way at a time
 * @param choices a name for each of the syntax's choices
 * @param applies whether the setting has an effect on a job
 */
public record Input(
        boolean ofConnection,
        String label,
        String hint,
        String prompt,
        String whenMissing,
        String login,
        List<String> choices,
        boolean isWide,
        Predicate<Job> applies) {

    public static Input connection(String label) {
        return new Input(true, label, "", "", "", "", List.of(), false, job -> true);
    }

    public static Input export(String label) {
        return new Input(false, label, "", "", "", "", List.of(), false, job -> true);
    }

    public Input hint(String text) {
        return new Input(ofConnection, label, text, prompt, whenMissing, login, choices, isWide, applies);
    }

    public Input prompt(String text) {
        return new Input(ofConnection, label, hint, text, whenMissing, login, choices, isWide, applies);
    }

    public Input needed(String remedy) {
        return new Input(ofConnection, label, hint, prompt, remedy, login, choices, isWide, applies);
    }

    public Input login(String way) {
        return new Input(ofConnection, label, hint, prompt, whenMissing, way, choices, isWide, applies);
    }

    public Input choices(String... names) {
        return new Input(ofConnection, label, hint, prompt, whenMissing, login, List.of(names), isWide, applies);
    }

    /** For long values: the field has a row to itself. */
    public Input wide() {
        return new Input(ofConnection, label, hint, prompt, whenMissing, login, choices, true, applies);
    }

    /** For one of several keys that do the same job: the form offers the one that the file has. */
    public Input whileSet() {
        return onlyFor(Job.class, job -> false);
    }

    public <J extends Job> Input onlyFor(Class<J> kind, Predicate<J> test) {
        return new Input(
                ofConnection,
                label,
                hint,
                prompt,
                whenMissing,
                login,
                choices,
                isWide,
                job -> kind.isInstance(job) && test.test(kind.cast(job)));
    }
}
