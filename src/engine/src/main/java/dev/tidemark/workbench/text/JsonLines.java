package dev.tidemark.workbench.text;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.google.common.base.CaseFormat;
import dev.tidemark.api.CheckReport;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Verdict;
import dev.tidemark.api.VerifySummary;
import dev.tidemark.api.Warning;
import dev.tidemark.api.Watermark;
import dev.tidemark.workbench.history.RunRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@code --json} prints: the records of the API, with constants in lower case and times in ISO 8601. */
public final class JsonLines {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .addModule(new SimpleModule()
                    .addSerializer(Path.class, ToStringSerializer.instance)
                    .addSerializer(Enum.class, new StdDelegatingSerializer(new LowerCase()))
                    .addKeySerializer(Verdict.Apart.class, new CamelCaseKey())
                    .addSerializer(RunSummary.Failure.class, new StdDelegatingSerializer(new FailureWithFlags()))
                    .addSerializer(CheckReport.Finding.class, new StdDelegatingSerializer(new FindingWithFlags()))
                    .addSerializer(Watermark.class, new StdDelegatingSerializer(new TextOrNumber())))
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .build();

    private JsonLines() {}

    public static ObjectNode about(String export) {
        return MAPPER.createObjectNode().put("export", export);
    }

    public static ObjectNode object(Object record) {
        ObjectNode object = MAPPER.valueToTree(record);
        if (record instanceof RunSummary run) {
            withWarnings(object, run.warningDetails());
        } else if (record instanceof VerifySummary verification) {
            withWarnings(object, verification.warningDetails());
        } else if (record instanceof Preview preview) {
            Optional.ofNullable(preview.followDollarsPerMonth())
                    .ifPresent(dollars -> object.put("followDollarsPerMonth", dollars));
            withWarnings(object.put("typesFromSample", preview.typesFromSample()), preview.warningDetails());
        }
        return object;
    }

    /** Adds {@code warnings}, which are texts, and {@code warningCodes} in the same order. */
    public static ObjectNode withWarnings(ObjectNode object, List<Warning> warnings) {
        object.remove("warningDetails");
        object.set("warnings", value(warnings.stream().map(Flags::message).toList()));
        return object.set(
                "warningCodes", value(warnings.stream().map(Warning::code).toList()));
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
        ObjectNode run = object(record).retain("id", "kind", "state", "started", "updated", "rows");
        run.set("verification", record.verification() == null ? null : object(record.verification()));
        return run.set("summary", record.summary() == null ? null : run(record.summary()));
    }

    /** Jackson's own setting follows the locale, and in Turkey would write "faıled". */
    private static final class LowerCase extends StdConverter<Enum<?>, String> {
        @Override
        public String convert(Enum<?> constant) {
            return constant.name().toLowerCase(Locale.ROOT);
        }
    }

    private static final class CamelCaseKey extends JsonSerializer<Verdict.Apart> {
        @Override
        public void serialize(Verdict.Apart key, JsonGenerator json, SerializerProvider provider) throws IOException {
            json.writeFieldName(CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, key.name()));
        }
    }

    private record SpelledFailure(TidemarkException.Kind kind, String code, String problem, String remedy) {}

    private static final class FailureWithFlags extends StdConverter<RunSummary.Failure, SpelledFailure> {
        @Override
        public SpelledFailure convert(RunSummary.Failure failure) {
            return new SpelledFailure(failure.kind(), failure.code(), failure.problem(), Flags.remedy(failure));
        }
    }

    private record SpelledFinding(
            String subject,
            CheckReport.Outcome outcome,
            @Nullable String code,
            String detail,
            String remedy) {}

    private static final class FindingWithFlags extends StdConverter<CheckReport.Finding, SpelledFinding> {
        @Override
        public SpelledFinding convert(CheckReport.Finding finding) {
            return new SpelledFinding(
                    finding.subject(), finding.outcome(), finding.code(), finding.detail(), Flags.remedy(finding));
        }
    }

    private static final class TextOrNumber extends StdConverter<Watermark, Object> {
        @Override
        public Object convert(Watermark watermark) {
            return watermark.isTime() ? watermark.toString() : watermark.value();
        }
    }
}
