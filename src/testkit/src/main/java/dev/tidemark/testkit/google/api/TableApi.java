package dev.tidemark.testkit.google.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.http.Action;
import dev.tidemark.testkit.google.http.ApiError;
import dev.tidemark.testkit.google.http.Controls;
import dev.tidemark.testkit.google.http.Json;
import dev.tidemark.testkit.google.http.Page;
import dev.tidemark.testkit.google.http.Reply;
import dev.tidemark.testkit.google.http.Request;
import dev.tidemark.testkit.google.http.Routes;
import dev.tidemark.testkit.google.sql.Session;
import dev.tidemark.testkit.google.table.Catalog;
import dev.tidemark.testkit.google.table.Field;
import dev.tidemark.testkit.google.table.Schemas;
import dev.tidemark.testkit.google.table.Table;
import dev.tidemark.testkit.google.table.TableName;
import dev.tidemark.testkit.google.table.TableRules;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** BigQuery's {@code tables} and {@code tabledata} methods. */
public final class TableApi {
    private static final String TABLES = "/bigquery/v2/projects/*/datasets/*/tables";
    private static final List<String> SETTINGS = List.of(
            "description",
            "friendlyName",
            "labels",
            "expirationTime",
            "timePartitioning",
            "rangePartitioning",
            "clustering",
            "requirePartitionFilter",
            "view");

    private final Catalog catalog;
    private final Controls controls;

    public TableApi(Catalog catalog, Controls controls) {
        this.catalog = catalog;
        this.controls = controls;
    }

    public void addTo(Routes routes) {
        routes.add(
                "GET",
                TABLES,
                (request, path) -> Action.read(Call.TABLE_LIST, () -> list(request, path.get(0), path.get(1))));
        routes.add(
                "GET",
                TABLES + "/*",
                (request, path) ->
                        Action.read(Call.TABLE_GET, () -> Reply.ok(resource(catalog.get(permitted("get", path))))));
        routes.add(
                "GET",
                TABLES + "/*/data",
                (request, path) -> Action.read(
                        Call.TABLE_DATA,
                        () -> Reply.ok(RowPages.of(request)
                                .read(catalog, permitted("getData", path))
                                .without("schema"))));
        routes.add(
                "POST",
                TABLES + "/*:testIamPermissions",
                (request, path) -> Action.read(Call.TABLE_PERMISSIONS, () -> permissions(request, name(path))));
        routes.add("POST", TABLES, (request, path) -> {
            ObjectNode body = request.json();
            TableName name = TableName.read(body.path("tableReference"));
            if (!path.equals(List.of(name.project(), name.dataset()))) {
                throw ApiError.invalid("The table reference names another dataset than the request");
            }
            return Action.write(Call.TABLE_INSERT, name.table(), () -> insert(name, body));
        });
        routes.add(
                "PATCH",
                TABLES + "/*",
                (request, path) -> Action.write(Call.TABLE_PATCH, "", () -> patch(permitted("update", path), request)));
        routes.add(
                "DELETE",
                TABLES + "/*",
                (request, path) -> Action.write(Call.TABLE_DELETE, "", () -> {
                    catalog.drop(permitted("delete", path));
                    return Reply.empty(204);
                }));
    }

    private Reply insert(TableName name, ObjectNode body) {
        controls.require("bigquery.tables.create", name);
        ObjectNode settings = merged(Json.object(), body);
        Table table = catalog.draft(
                name, settings.has("view") ? viewSchema(name, settings) : Schemas.read(body.path("schema")), settings);
        return Reply.ok(resource(catalog.change(name, old -> {
            if (old.isPresent()) {
                throw ApiError.duplicate("Table " + name);
            }
            catalog.quotas().update(table);
            return table;
        })));
    }

    private Reply patch(TableName name, Request request) {
        ObjectNode body = request.json();
        return Reply.ok(resource(catalog.change(name, current -> {
            Table old = current.orElseThrow(() -> ApiError.notFound("Table " + name));
            String etag = request.header("If-Match");
            if (etag != null && !etag.equals(old.etag())) {
                throw new ApiError(412, "conditionNotMet", "Precondition check failed.");
            }
            ObjectNode settings = merged(old.settings(), body);
            if (settings.has("view") != old.isView()
                    || Stream.of("/timePartitioning/type", "/timePartitioning/field", "/rangePartitioning")
                            .anyMatch(part ->
                                    !settings.at(part).equals(old.settings().at(part)))) {
                throw ApiError.invalid("Cannot change the type or the partitioning of " + name);
            }
            List<Field> schema = old.schema();
            if (body.hasNonNull("view")) {
                schema = viewSchema(name, settings);
            } else if (body.hasNonNull("schema")) {
                schema = Schemas.patch(schema, Schemas.read(body.get("schema")));
            }
            Table table = old.withDefinition(schema, settings);
            TableRules.check(table);
            catalog.quotas().update(table);
            return table;
        })));
    }

    private List<Field> viewSchema(TableName name, ObjectNode settings) {
        if (settings.at("/view/useLegacySql").asBoolean(true)) {
            throw ApiError.unsupported("legacy SQL, which is a view's default unless useLegacySql is false");
        }
        return Session.viewSchema(catalog, name, Json.required(settings.get("view"), "query"));
    }

    private ObjectNode merged(ObjectNode old, ObjectNode body) {
        Json.refuse(body, "materializedView", "externalDataConfiguration", "tableConstraints", "defaultCollation");
        if (body.path("expirationTime").asLong(Long.MAX_VALUE) <= controls.now().toEpochMilli()
                && body.hasNonNull("expirationTime")) {
            throw ApiError.invalid("The expiration time must be in the future");
        }
        ObjectNode settings = old.deepCopy();
        SETTINGS.stream().filter(body::has).forEach(name -> Json.merge(settings, name, body.get(name)));
        return settings;
    }

    private Reply list(Request request, String project, String dataset) {
        controls.require("bigquery.tables.list", project + ":" + dataset);
        Map<String, Table> tables = Maps.uniqueIndex(
                catalog.list(project, dataset), table -> table.name().table());
        Page page = Page.of(request, tables.keySet().stream(), 50);
        ObjectNode reply = page.reply("bigquery#tableList").put("totalItems", tables.size());
        for (String name : page.names()) {
            reply.withArrayProperty("tables")
                    .add(resource(tables.get(name))
                            .retain(
                                    "kind",
                                    "id",
                                    "tableReference",
                                    "type",
                                    "labels",
                                    "friendlyName",
                                    "creationTime",
                                    "expirationTime",
                                    "timePartitioning",
                                    "rangePartitioning",
                                    "clustering"));
        }
        return Reply.ok(reply);
    }

    private Reply permissions(Request request, TableName name) {
        catalog.get(name);
        ObjectNode reply = Json.object();
        for (String permission : Json.texts(request.json().path("permissions"))) {
            if (!permission.startsWith("bigquery.tables.")) {
                throw ApiError.invalid("Permission " + permission + " is not valid for this resource.");
            }
            if (controls.allows(permission)) {
                reply.withArrayProperty("permissions").add(permission);
            }
        }
        return Reply.ok(reply);
    }

    private ObjectNode resource(Table table) {
        Table stored = catalog.streaming().stored(table);
        ObjectNode resource = table.settings()
                .deepCopy()
                .put("kind", "bigquery#table")
                .put("id", table.name().toString())
                .put("etag", table.etag())
                .put("type", table.isView() ? "VIEW" : "TABLE")
                .put("location", catalog.datasets().of(table.name()).location())
                .put("numRows", Long.toString(stored.rows()))
                .put("numBytes", Long.toString(stored.bytes()))
                .put("creationTime", Long.toString(table.birth().time().toEpochMilli()))
                .put("lastModifiedTime", Long.toString(table.modified().toEpochMilli()));
        catalog.streaming().buffer(table).ifPresent(buffer -> resource.set("streamingBuffer", buffer));
        resource.set("tableReference", table.name().reference());
        return table.schema().isEmpty() ? resource : resource.set("schema", Schemas.write(table.schema()));
    }

    private TableName permitted(String permission, List<String> path) {
        controls.require("bigquery.tables." + permission, name(path));
        return name(path);
    }

    private static TableName name(List<String> path) {
        return new TableName(path.get(0), path.get(1), path.get(2));
    }
}
