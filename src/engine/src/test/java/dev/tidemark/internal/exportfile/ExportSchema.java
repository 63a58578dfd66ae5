package dev.tidemark.internal.exportfile;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.internal.settings.key.Key;
import dev.tidemark.internal.settings.key.Keys;
import dev.tidemark.internal.settings.key.Syntax;
import dev.tidemark.internal.spi.CatalogType;
import dev.tidemark.internal.spi.ConnectorTypes;
import dev.tidemark.internal.support.Json;
import java.io.IOException;
import java.util.List;

/** Derives the JSON Schema of an export file from the declared keys. */
final class ExportSchema {
    private final ObjectNode definitions = object();

    private ExportSchema() {}

    static String text() throws IOException {
        DefaultPrettyPrinter printer = new DefaultPrettyPrinter(
                        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                .withObjectIndenter(new DefaultIndenter("  ", "\n"));
        return Json.MAPPER.writer(printer).writeValueAsString(new ExportSchema().file()) + "\n";
    }

    private ObjectNode file() {
        ObjectNode file = object().put("$schema", "https://json-schema.org/draft/2020-12/schema")
                .put("title", "Tidemark export")
                .put("description", "An export file: documents into one table or many, or BigQuery's rows into files.");
        file.setAll(section(SetKeys.FILE));
        ArrayNode sources = file.withArray("/properties/source/anyOf");
        ConnectorTypes.sources().forEach(type -> sources.add(define(type.name(), SourceReader.keys(type))));
        ConnectorTypes.sources().forEach(type -> {
            if (type instanceof CatalogType<?> catalog) {
                sources.add(
                        define(type.name() + "Members", SourceReader.keys(type).and(SetKeys.selecting(catalog)))
                                .set(
                                        "required",
                                        Json.MAPPER
                                                .createArrayNode()
                                                .add(catalog.membersKey().name())));
            }
        });
        sources.add(define("unloadSource", UnloadSourceReader.KEYS));
        ArrayNode destinations = file.withArray("/properties/destination/anyOf");
        ConnectorTypes.destinations()
                .forEach(type -> destinations.add(define(type.name(), DestinationReader.keys(type))));
        destinations.add(define(UnloadTargetReader.TYPE, UnloadTargetReader.KEYS));
        file.withObject("/properties/overrides").set("additionalProperties", override());
        return file.set("$defs", definitions);
    }

    /** Any key may be left to the file, so the sections are repeated without what they require. */
    private ObjectNode override() {
        ObjectNode override = section(SetKeys.OVERRIDE).without("required");
        for (Key<?> key : SetKeys.OVERRIDE.all()) {
            if (key.isRequired()) {
                override.withObject("/properties").set(key.name(), object().put("$ref", "#/properties/" + key.name()));
            } else if (key.equals(ExportKeys.FIELDS) || key.equals(ExportKeys.CURSOR)) {
                ObjectNode lenient = section(key.syntax().members()).without(List.of("required", "dependentRequired"));
                override.withObject("/properties")
                        .set(
                                key.name(),
                                object().put("description", key.help())
                                        .setAll(
                                                key.syntax().members().shorthand() == null
                                                        ? lenient
                                                        : anyOf(object().put("type", "string"), lenient)));
            }
        }
        definitions.set("override", override);
        return object().put("$ref", "#/$defs/override");
    }

    private ObjectNode section(Keys keys) {
        ObjectNode section = object().put("type", "object");
        ObjectNode properties = section.putObject("properties");
        keys.all().forEach(key -> properties.set(key.name(), property(key)));
        section.put("additionalProperties", false);
        keys.all().stream()
                .filter(Key::isRequired)
                .forEach(key -> section.withArrayProperty("required").add(key.name()));
        keys.rules().stream()
                .filter(rule -> rule.needed() != null)
                .forEach(rule -> section.withObjectProperty("dependentRequired")
                        .withArrayProperty(rule.key().name())
                        .add(rule.needed().name()));
        return section;
    }

    private ObjectNode property(Key<?> key) {
        Syntax<?> syntax = key.syntax();
        ObjectNode value = Json.MAPPER.valueToTree(syntax.schema());
        syntax.choices().forEach(choice -> value.withArrayProperty("enum").add(choice));
        if (syntax.kind() == Syntax.Kind.SECTION) {
            ObjectNode reference = define(key.name(), syntax.members());
            value.setAll(
                    syntax.members().shorthand() == null
                            ? reference
                            : anyOf(object().put("type", "string"), reference));
        }
        ObjectNode property = object().put("description", key.help());
        property.setAll(
                syntax.isList() ? anyOf(value, object().put("type", "array").set("items", value)) : value);
        if (key.fallback() != null) {
            property.putPOJO("default", typed(key.fallback()));
        }
        return property;
    }

    private ObjectNode define(String name, Keys keys) {
        ObjectNode section = section(keys);
        JsonNode other = definitions.replace(name, section);
        if (other != null && !other.equals(section)) {
            throw new IllegalStateException("Two different sections are named " + name);
        }
        return object().put("$ref", "#/$defs/" + name);
    }

    private static Object typed(String written) {
        if (written.matches("\\d+")) {
            return Long.valueOf(written);
        }
        return written.matches("true|false") ? Boolean.valueOf(written) : written;
    }

    private static ObjectNode anyOf(JsonNode first, JsonNode second) {
        ObjectNode either = object();
        either.putArray("anyOf").add(first).add(second);
        return either;
    }

    private static ObjectNode object() {
        return Json.MAPPER.createObjectNode();
    }
}
