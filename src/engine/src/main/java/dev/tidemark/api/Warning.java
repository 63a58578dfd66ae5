package dev.tidemark.api;

import java.io.Serializable;
import java.util.List;

/**
 * Something that the user should know, and that did not stop the work.
 *
 * @param code the {@link Code#id()}
 */
public record Warning(String code, String message, List<Remedy> remedies) implements Serializable {
    public Warning {
        remedies = List.copyOf(remedies);
    }

    public boolean is(Code other) {
        return code.equals(other.id());
    }

    /** The same code and remedies in other words. */
    public Warning reworded(String words) {
        return new Warning(code, words, remedies);
    }

    public static List<String> messages(List<Warning> warnings) {
        return warnings.stream().map(Warning::message).toList();
    }

    static List<Warning> unspecified(List<String> messages) {
        return messages.stream().map(CommonCode.UNSPECIFIED::warning).toList();
    }
}
