package dev.tidemark.desktop.unload;

import static java.util.Objects.requireNonNull;

import dev.tidemark.workbench.editing.ExportText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** Where an unload's files go, and of what kind they are. */
public final class TargetForm {
    /** The default comes first, here and in {@link #MODES}. */
    public static final List<String> FORMATS = List.of("parquet", "csv", "jsonl");

    public static final List<String> MODES = List.of("fail", "replace");
    static final List<String> S3_KEYS = List.of("profile", "region", "endpoint");

    private final StringProperty uri = new SimpleStringProperty("");
    private final StringProperty format = new SimpleStringProperty(FORMATS.get(0));
    private final StringProperty mode = new SimpleStringProperty(MODES.get(0));
    private final StringProperty keyId = new SimpleStringProperty("");
    private final StringProperty secretKey = new SimpleStringProperty("");
    private final BooleanProperty spreadsheet = new SimpleBooleanProperty();
    private final Map<String, StringProperty> s3 = new LinkedHashMap<>();
    private final BooleanBinding onS3 = Bindings.createBooleanBinding(() -> isS3(uri.get()), uri);
    private final BooleanBinding csv = format.isEqualTo("csv");

    TargetForm() {
        S3_KEYS.forEach(key -> s3.put(key, new SimpleStringProperty("")));
    }

    public static boolean isS3(String uri) {
        return uri.strip().matches("(?is)s3a?://.*");
    }

    StringProperty uri() {
        return uri;
    }

    StringProperty format() {
        return format;
    }

    StringProperty mode() {
        return mode;
    }

    BooleanProperty spreadsheet() {
        return spreadsheet;
    }

    StringProperty s3(String key) {
        return requireNonNull(s3.get(key), key);
    }

    StringProperty keyId() {
        return keyId;
    }

    StringProperty secretKey() {
        return secretKey;
    }

    /** What has been typed for the settings that are secrets, by their paths. */
    Map<List<String>, String> secrets() {
        return onS3.get()
                ? Map.of(
                        key("accessKeyId"),
                        keyId.get().strip(),
                        key("secretAccessKey"),
                        secretKey.get().strip())
                : Map.of();
    }

    BooleanBinding onS3() {
        return onS3;
    }

    BooleanBinding csv() {
        return csv;
    }

    List<ObservableValue<?>> inputs() {
        List<ObservableValue<?>> inputs = new ArrayList<>(List.of(uri, format, mode, spreadsheet));
        inputs.addAll(s3.values());
        return inputs;
    }

    /** What is typed into a field that has since been hidden is left out. A dry run needs no real target. */
    ExportText write(ExportText start) {
        ExportText file = start.with(key("type"), "files")
                .with(key("uri"), uri.get().isBlank() ? "." : uri.get().strip())
                .with(key("format"), format.get())
                .with(key("mode"), mode.get())
                .with(key("spreadsheet"), csv.get() && spreadsheet.get() ? "true" : null);
        for (String name : S3_KEYS) {
            file = file.with(key(name), onS3.get() ? s3(name).get().strip() : null);
        }
        return file;
    }

    private static List<String> key(String name) {
        return List.of("destination", name);
    }
}
