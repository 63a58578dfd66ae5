package dev.tidemark.desktop.settings;

import com.google.common.collect.ImmutableList;
import dev.tidemark.workbench.form.FormItem;
import java.util.stream.Stream;

/** The headings of the form, in their order. */
enum FormSection {
    SOURCE("source"),
    CHANGES("cursor", "key", "deleted", "deletes"),
    DESTINATION("destination"),
    FIELDS("fields"),
    VIEWS("views", "retain"),
    RUNNING;

    private final ImmutableList<String> keys;

    FormSection(String... keys) {
        this.keys = ImmutableList.copyOf(keys);
    }

    static FormSection of(FormItem item) {
        return Stream.of(values())
                .filter(section -> section.keys.contains(item.path().get(0)))
                .findFirst()
                .orElse(RUNNING);
    }
}
