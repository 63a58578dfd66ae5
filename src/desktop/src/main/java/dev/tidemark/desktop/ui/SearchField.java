package dev.tidemark.desktop.ui;

import javafx.beans.NamedArg;
import javafx.scene.Node;
import javafx.scene.control.ListView;
import javafx.scene.control.TableView;
import javafx.scene.control.TreeTableView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import org.controlsfx.control.textfield.CustomTextField;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A field that filters a list. Escape empties it. */
public final class SearchField extends CustomTextField {
    public SearchField(@NamedArg("prompt") String prompt) {
        setPromptText(prompt);
        setAccessibleText(prompt);
        setLeft(new FontIcon(Feather.SEARCH));
        addEventHandler(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ESCAPE) {
                clear();
            }
        });
    }

    /** Enter and Down go on to the first item that the search has found. */
    public void leadsTo(ListView<?> list) {
        leadsTo(list, () -> list.getSelectionModel().selectFirst());
    }

    public void leadsTo(TableView<?> table) {
        leadsTo(table, () -> table.getSelectionModel().clearAndSelect(0));
    }

    public void leadsTo(TreeTableView<?> table) {
        leadsTo(table, () -> table.getSelectionModel().clearAndSelect(0));
    }

    /** @param choose selects the first hit in the results */
    public void leadsTo(Node results, Runnable choose) {
        addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ENTER || event.getCode() == KeyCode.DOWN) {
                event.consume();
                results.requestFocus();
                choose.run();
            }
        });
    }
}
