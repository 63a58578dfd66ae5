package dev.tidemark.desktop.ui;

import static java.util.Objects.requireNonNull;

import dev.tidemark.desktop.text.Texts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.property.Property;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.fxml.FXMLLoader;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Labeled;
import javafx.scene.control.Toggle;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import javafx.util.StringConverter;
import org.controlsfx.control.SegmentedButton;
import org.jspecify.annotations.Nullable;

/** Loads the views in {@code fxml/}. */
public final class Views {
    private static final KeyCombination SAVE = KeyCombination.valueOf("Shortcut+S");

    private Views() {}

    public static Parent load(String name, Object controller) {
        FXMLLoader loader = new FXMLLoader(resource("fxml/" + name + ".fxml"), Texts.BUNDLE);
        loader.setControllerFactory(type -> controller);
        try {
            return loader.load();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static URL resource(String path) {
        return requireNonNull(Views.class.getResource("/" + path), path);
    }

    /** The node takes no room while it is hidden. */
    public static void showWhen(ObservableValue<Boolean> condition, Node... nodes) {
        for (Node node : nodes) {
            node.visibleProperty().bind(condition);
            node.managedProperty().bind(condition);
        }
    }

    /** Shows the text, and takes no room while there is none. */
    public static void showText(Labeled label, ObservableValue<String> text) {
        label.textProperty().bind(text);
        showWhen(label.textProperty().isNotEmpty(), label);
    }

    /** Calls the consumer now, and after every change. */
    public static <T extends @Nullable Object> void follow(ObservableValue<T> value, Consumer<T> consumer) {
        value.addListener((observable, before, now) -> consumer.accept(now));
        consumer.accept(value.getValue());
    }

    /** Calls the action now, and after every change of any input. */
    public static void followAll(Runnable action, ObservableValue<?>... inputs) {
        for (ObservableValue<?> input : inputs) {
            input.addListener((observable, before, now) -> action.run());
        }
        action.run();
    }

    public static void offer(ButtonBase button, BooleanExpression possible, Runnable action) {
        button.disableProperty().bind(possible.not());
        button.setOnAction(event -> action.run());
    }

    /** Has the usual keys for saving press the button, wherever in the view the focus is. */
    public static void saveByKey(Node view, ButtonBase save) {
        view.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (SAVE.match(event)) {
                save.fire();
                event.consume();
            }
        });
    }

    public static void copy(String text) {
        Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.PLAIN_TEXT, text));
    }

    public static <T> StringConverter<T> named(Function<T, String> name) {
        return new StringConverter<>() {
            @Override
            public String toString(@Nullable T item) {
                return item == null ? "" : name.apply(item);
            }

            @Override
            public T fromString(String text) {
                throw new UnsupportedOperationException("The choice is not editable");
            }
        };
    }

    /**
     * Offers the values of a setting, each named by the text whose key is the prefix and the value.
     *
     * @param values the default first, which stands for any other text too
     */
    public static void choose(StringProperty choice, List<String> values, String prefix, ComboBox<String> box) {
        choose(choice, values, name -> Texts.text(prefix + name), box);
    }

    /** @param names by value, the default first */
    public static void choose(StringProperty choice, Map<String, String> names, ComboBox<String> box) {
        choose(choice, List.copyOf(names.keySet()), value -> names.getOrDefault(value, value), box);
    }

    private static void choose(
            StringProperty choice, List<String> values, Function<String, String> name, ComboBox<String> box) {
        Supplier<String> shown = () -> values.stream()
                .filter(choice.get()::equalsIgnoreCase)
                .findFirst()
                .orElse(values.get(0));
        box.getItems().setAll(values);
        box.setConverter(named(name));
        follow(choice, now -> box.setValue(shown.get()));
        box.valueProperty().addListener((observable, before, now) -> {
            if (!shown.get().equals(now)) {
                choice.set(now);
            }
        });
    }

    /** Keeps one of the buttons pressed, each standing for the value at its position. */
    public static <T> void choose(Property<T> choice, List<T> values, SegmentedButton segments) {
        // A group would release the old button before the choice has moved on.
        segments.setToggleGroup(null);
        List<ToggleButton> buttons = segments.getButtons();
        for (int i = 0; i < buttons.size(); i++) {
            Toggle button = buttons.get(i);
            T value = values.get(i);
            follow(choice, chosen -> button.setSelected(value.equals(chosen)));
            button.selectedProperty().addListener((observable, before, pressed) -> {
                if (pressed) {
                    choice.setValue(value);
                } else if (value.equals(choice.getValue())) {
                    button.setSelected(true);
                }
            });
        }
    }
}
