package dev.tidemark.desktop.model;

import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** Which page the window shows. Selecting an export opens its page, and with nothing chosen it is the overview. */
public final class Navigation {
    public enum Page {
        OVERVIEW,
        EXPORT,
        BROWSE
    }

    private final ExportList exports;
    private final ObjectProperty<@Nullable Pick> browsed = new SimpleObjectProperty<>();
    private final ObjectProperty<Page> page = new SimpleObjectProperty<>(Page.OVERVIEW);

    public Navigation(ExportList exports) {
        this.exports = exports;
        exports.open().addListener((observable, before, now) -> {
            if (now != null) {
                browsed.set(null);
            }
            update();
        });
    }

    public ReadOnlyObjectProperty<Page> page() {
        return page;
    }

    /** Null on every other page. */
    public ReadOnlyObjectProperty<@Nullable Pick> browsed() {
        return browsed;
    }

    public void overview() {
        leaveExportFor(null);
    }

    public void browse(Pick pick) {
        leaveExportFor(pick);
    }

    private void leaveExportFor(@Nullable Pick pick) {
        browsed.set(pick);
        exports.deselect();
        update();
    }

    private void update() {
        page.set(exports.open().get() != null ? Page.EXPORT : browsed.get() != null ? Page.BROWSE : Page.OVERVIEW);
    }
}
