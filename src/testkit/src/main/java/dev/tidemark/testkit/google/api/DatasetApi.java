package dev.tidemark.testkit.google.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.testkit.google.Call;
import dev.tidemark.testkit.google.http.Action;
import dev.tidemark.testkit.google.http.Controls;
import dev.tidemark.testkit.google.http.Json;
import dev.tidemark.testkit.google.http.Page;
import dev.tidemark.testkit.google.http.Reply;
import dev.tidemark.testkit.google.http.Request;
import dev.tidemark.testkit.google.http.Routes;
import dev.tidemark.testkit.google.table.Catalog;
import dev.tidemark.testkit.google.table.Datasets;
import dev.tidemark.testkit.google.table.TableRules;

/** BigQuery's {@code datasets} methods. */
public final class DatasetApi {
    private static final String DATASETS = "/bigquery/v2/projects/*/datasets";

    private final Datasets datasets;
    private final Controls controls;

    public DatasetApi(Catalog catalog, Controls controls) {
        this.datasets = catalog.datasets();
        this.controls = controls;
    }

    public void addTo(Routes routes) {
        routes.add(
                "GET", DATASETS, (request, path) -> Action.read(Call.DATASET_LIST, () -> list(request, path.get(0))));
        routes.add(
                "GET",
                DATASETS + "/*",
                (request, path) -> Action.read(Call.DATASET_GET, () -> {
                    controls.require("bigquery.datasets.get", path.get(0) + ":" + path.get(1));
                    // As in a project that enforces fine-grained access to datasets.
                    if (!"METADATA".equals(request.parameter("datasetView"))) {
                        controls.require("bigquery.datasets.getIamPolicy", path.get(0) + ":" + path.get(1));
                    }
                    return Reply.ok(resource(datasets.get(path.get(0), path.get(1))));
                }));
        routes.add("POST", DATASETS, (request, path) -> {
            ObjectNode body = request.json();
            String name = Json.required(body.path("datasetReference"), "datasetId");
            return Action.write(Call.DATASET_INSERT, name, () -> {
                controls.require("bigquery.datasets.create", "project " + path.get(0));
                TableRules.checkLabels(body.path("labels"));
                return Reply.ok(resource(
                        datasets.create(path.get(0), name, body.path("location").asText("US"), body)));
            });
        });
    }

    private Reply list(Request request, String project) {
        boolean all = "true".equals(request.parameter("all"));
        Page page = Page.of(
                request,
                datasets.names(project)
                        .filter(name -> controls.allows("bigquery.datasets.get") && (all || !name.startsWith("_"))),
                50);
        ObjectNode reply = page.reply("bigquery#datasetList");
        for (String name : page.names()) {
            reply.withArrayProperty("datasets")
                    .add(resource(datasets.get(project, name))
                            .retain("kind", "id", "datasetReference", "location", "labels", "friendlyName"));
        }
        return Reply.ok(reply);
    }

    private static ObjectNode resource(Datasets.Dataset dataset) {
        ObjectNode resource = dataset.settings()
                .deepCopy()
                .put("kind", "bigquery#dataset")
                .put("id", dataset.project() + ":" + dataset.name())
                .put("location", dataset.location());
        resource.putObject("datasetReference")
                .put("projectId", dataset.project())
                .put("datasetId", dataset.name());
        return resource;
    }
}
