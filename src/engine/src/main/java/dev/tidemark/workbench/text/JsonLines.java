package dev.tidemark.workbench.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.Watermark;
import dev.tidemark.workbench.history.RunRecord;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What {@code --json} prints: the records of the API, with constants in lower case and times in ISO 8601. */
public final class JsonLines {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .addModule(new SimpleModule()
                    .addSerializer(Path.class, ToStringSerializer.instance)
                    .addSerializer(Enum.class, new StdDelegatingSerializer(new LowerCase()))
                    .addSerializer(Watermark.class, new StdDelegatingSerializer(new TextOrNumber())))
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .build();

    private JsonLines() {}

    public static ObjectNode about(String export) {
        return MAPPER.createObjectNode().put("export", export);
    }

    public static ObjectNode object(Object record) {
        return MAPPER.valueToTree(record);
    }

    public static JsonNode value(@Nullable Object value) {
        return MAPPER.valueToTree(value);
    }

    public static ObjectNode run(RunSummary summary) {
        ObjectNode run = object(summary);
        run.remove("elapsed");
        return run.put("seconds", summary.elapsed().toMillis() / 1000.0);
    }

    public static ObjectNode history(RunRecord record) {
        ObjectNode run = object(record).retain("id", "kind", "state", "started", "updated", "rows", "verification");
        return run.set("summary", record.summary() == null ? null : run(record.summary()));
    }

    /** Jackson's own setting follows the locale, and in Turkey would write "faıled". */
    private static final class LowerCase extends StdConverter<Enum<?>, String> {
        @Override
        public String convert(Enum<?> constant) {
            return constant.name().toLowerCase(Locale.ROOT);
        }
    }

    private static final class TextOrNumber extends StdConverter<Watermark, Object> {
        @Override
        public Object convert(Watermark watermark) {
            return watermark.isTime() ? watermark.toString() : watermark.value();
        }
    }
}
