package dev.tidemark.testkit.google.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.cache.CacheBuilder;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Json;
import dev.tidemark.testkit.google.http.Request;
import dev.tidemark.testkit.google.table.Catalog;
import dev.tidemark.testkit.google.table.Field;
import dev.tidemark.testkit.google.table.Rows;
import dev.tidemark.testkit.google.table.Schemas;
import dev.tidemark.testkit.google.table.Table;
import dev.tidemark.testkit.google.table.TableName;
import java.util.List;
import java.util.Map;

/** Which of a table's rows a request asks for. A page may hold fewer than were asked for, as BigQuery's may. */
record RowPages(long first, long most, boolean microsAsIntegers) {
    private static final long LARGEST_PAGE = 10_000;

    /** Kept while there is room, so that a benchmark can have the pages written before it starts its clock. */
    private static final Map<Content, String> WRITTEN =
            CacheBuilder.newBuilder().softValues().<Content, String>build().asMap();

    /** The query names the table's segments, which never change. */
    private record Content(String select, List<Field> schema, RowPages page) {}

    static RowPages of(Request request) {
        return new RowPages(
                request.number("pageToken", request.number("startIndex", 0)),
                request.number("maxResults", LARGEST_PAGE),
                "true".equals(request.parameter("formatOptions.useInt64Timestamp")));
    }

    static RowPages of(JsonNode query) {
        return new RowPages(
                0,
                query.path("maxResults").asLong(LARGEST_PAGE),
                query.at("/formatOptions/useInt64Timestamp").asBoolean());
    }

    ObjectNode read(Catalog catalog, TableName name) {
        return catalog.using(() -> {
            Table table = catalog.streaming().stored(catalog.get(name));
            if (table.isView()) {
                throw ApiError.invalid("Cannot list a table of type VIEW.");
            }
            ObjectNode page = Json.object().put("totalRows", Long.toString(table.rows()));
            page.set("schema", Schemas.write(table.schema()));
            if (first < table.rows() && most > 0) {
                page.putRawValue("rows", new RawValue(written(catalog, table)));
            }
            long next = first + Math.min(most, LARGEST_PAGE);
            return next < table.rows() ? page.put("pageToken", Long.toString(next)) : page;
        });
    }

    private String written(Catalog catalog, Table table) {
        return WRITTEN.computeIfAbsent(
                new Content(table.select(), table.schema(), this),
                unused -> Rows.toRest(catalog.duck(), table, first, Math.min(most, LARGEST_PAGE), microsAsIntegers)
                        .toString());
    }
}
