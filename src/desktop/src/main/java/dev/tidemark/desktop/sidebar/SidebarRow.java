package dev.tidemark.desktop.sidebar;

import dev.tidemark.desktop.model.Pick;
import dev.tidemark.desktop.task.Problem;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.Discovery;

/** A line in the tree of sources. */
sealed interface SidebarRow {
    Connection source();

    record Source(Connection source) implements SidebarRow {}

    record Entry(Connection source, Discovery.Entry entry) implements SidebarRow {
        Pick pick() {
            return new Pick(source, entry.name());
        }
    }

    /** Stands where entries would: they are on their way, or there are none. */
    record Note(Connection source, String words) implements SidebarRow {}

    record Failure(Connection source, Problem problem) implements SidebarRow {}
}
