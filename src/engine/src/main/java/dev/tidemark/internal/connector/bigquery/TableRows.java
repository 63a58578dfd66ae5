package dev.tidemark.internal.connector.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.TableDataList;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableRow;
import dev.tidemark.internal.spi.warehouse.Rows;
import dev.tidemark.internal.spi.warehouse.TableName;
import dev.tidemark.internal.support.Retries;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads rows with {@code tabledata.list}, which is free and needs no job. */
final class TableRows {
    private static final int PAGE_ROWS = 20_000;

    private final Api api;
    private final Retries retries;
    private final Tables tables;

    TableRows(Api api, Retries retries, Tables tables) {
        this.api = api;
        this.retries = retries;
        this.tables = tables;
    }

    /** A listing has no schema, so that is asked for afterwards, when it can only have gained columns, at its end. */
    Rows head(TableName name, int limit) {
        List<TableRow> listed = new ArrayList<>();
        String token = null;
        do {
            TableDataList page = page(name, token, limit - listed.size());
            listed.addAll(requireNonNullElse(page.getRows(), List.of()));
            token = page.getPageToken();
        } while (token != null && listed.size() < limit);
        List<TableFieldSchema> fields = Tables.fields(tables.find(name).orElseThrow(() -> Tables.gone(name)));
        return new Rows(
                fields.stream().map(TableFieldSchema::getName).toList(),
                listed.stream()
                        .limit(limit)
                        .map(row -> ResultCells.values(row, fields))
                        .toList());
    }

    /** BigQuery ends a page at about 10 MB, however many rows were asked for. */
    void scan(TableName name, Consumer<List<@Nullable Object>> sink) {
        List<TableFieldSchema> fields = Tables.fields(tables.find(name).orElseThrow(() -> Tables.gone(name)));
        String token = null;
        do {
            TableDataList page = page(name, token, PAGE_ROWS);
            requireNonNullElse(page.getRows(), List.<TableRow>of())
                    .forEach(row -> sink.accept(ResultCells.values(row, fields)));
            token = page.getPageToken();
        } while (token != null);
    }

    private TableDataList page(TableName name, @Nullable String token, int most) {
        return retries.call(() -> api.rest(
                        rest -> rest.tabledata()
                                .list(name.project(), name.dataset(), name.table())
                                .setFormatOptionsUseInt64Timestamp(true)
                                .setPageToken(token)
                                .setMaxResults((long) most),
                        Api.MISSING))
                .orElseThrow(() -> Tables.gone(name));
    }
}
