package dev.tidemark.desktop.task;

import static java.util.Map.entry;

import dev.tidemark.api.Remedy;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the engine can only say in words what to change, the window leads to that field of the form. */
public final class SettingRemedies {
    /** These stand for the list of connections, and for the Schema and Settings tabs as a whole. */
    public static final String CONNECTION = "connection";

    public static final String SCHEMA = "fields";
    public static final String ANY = "settings";

    /** For each setting, the codes of the failures and warnings that it may end. */
    public static final Map<String, String> CODES = Map.ofEntries(
            entry(
                    CONNECTION,
                    "billing_not_enabled certificate_not_trusted credentials_unencrypted not_a_search_server secret_missing tls_failed unauthenticated unreachable wrong_server_type"),
            entry(
                    SCHEMA,
                    "column_limit column_renamed columns_clash dates_look_like_seconds document_too_large names_look_like_data row_too_large values_in_extra view_columns_collide"),
            entry(
                    ANY,
                    "cannot_adopt collection_empty document_past_limit idle_rule ignored_setting index_closed invalid_setting location_mismatch not_found plain_text_secret settings_changed source_disabled table_unfit"),
            entry("source.path", "no_file_matches"),
            entry("source.maxBytesBilled", "max_bytes_billed"),
            entry("source.withoutCursor", "full_scans_billed"),
            entry(
                    "cursor.field",
                    "cursor_is_text cursor_misses_changes cursor_missing cursor_partly_indexed cursor_unordered cursor_unusable"),
            entry("cursor.lookback", "behind_watermark"),
            entry("key", "missing_key record_without_id shared_keys"),
            entry("fields.new", "new_field"),
            entry("fields.hashKey", "hash_key_changed"),
            entry("destination.uri", "earlier_unload folder_not_shared foreign_output manifest_damaged"),
            entry("destination.format", "null_as_empty_line"),
            entry("destination.workDataset", "state_of_other_table"),
            entry("destination.partition.by", "too_many_partitions"),
            entry("destination.maxBytesBilled", "bytes_billed_limit"),
            entry("views.children", "view_without_field"),
            entry("batch.size", "fewer_batches"),
            entry("readers", "out_of_memory"),
            entry("flush", "costly_flushes"),
            entry("transform.url", "transform_failed"),
            entry("after", "after_failed"));

    private SettingRemedies() {}

    /** It has no value, since the user has to choose one. */
    public static Remedy edit(String setting) {
        return new Remedy(Remedy.Action.SET, setting, null);
    }

    public static boolean isEdit(Remedy remedy) {
        return remedy.action() == Remedy.Action.SET && remedy.value() == null;
    }

    /** The engine's own remedies, and then the settings that bear on the code. */
    public static List<Remedy> addedTo(List<Remedy> offered, @Nullable String code) {
        return Stream.concat(
                        offered.stream(),
                        CODES.entrySet().stream()
                                .filter(setting -> (" " + setting.getValue() + " ").contains(" " + code + " "))
                                .map(setting -> edit(setting.getKey())))
                .toList();
    }
}
