package dev.tidemark.internal.export.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.Transform;
import dev.tidemark.internal.spi.source.FeedPosition;
import dev.tidemark.internal.spi.source.Inquiry;
import dev.tidemark.internal.spi.source.Scan;
import dev.tidemark.internal.support.Json;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.table.sql.Adoption;
import dev.tidemark.internal.table.state.Coverage;
import dev.tidemark.internal.table.state.Fingerprint;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens the plans that the first release staged. They were made from the cursor alone, and are finished that way. */
public final class FormatOnePlans {
    private record OldFingerprint(
            String table,
            String source,
            String filter,
            String key,
            String cursor,
            String masking,
            boolean keepsHistory,
            @Nullable String layout) {}

    private record OldLayout(boolean oldData, boolean pathParams) {}

    private FormatOnePlans() {}

    /** Rewrites the JSON in place into today's form. It keeps its format number, by which its digest is checked. */
    public static void migrate(ObjectNode plan) {
        Fingerprint fingerprint = Fingerprint.read(plan.required("export").toString());
        Adoption adoption = fingerprint.adoption();
        Long floor = adoption == null ? null : adoption.floor();
        ObjectNode old = (ObjectNode) plan.required("scan");
        old.put("whole", !old.has("from"));
        old.set("asOf", plan.get("sourceTime"));
        Scan scan = Json.MAPPER.convertValue(old, Scan.class);
        boolean hadRows = plan.path("hadRows").asBoolean();
        Coverage coverage = hadRows
                ? new Coverage(
                        floor == null ? null : floor + 1,
                        adoption == null ? Coverage.Provenance.RELEASED : Coverage.Provenance.ADOPTED)
                : new Coverage(scan.from(), Coverage.Provenance.RELEASED);
        Start start = new Start(
                scan.whole() ? Inquiry.Reach.WHOLE : Inquiry.Reach.CHANGES,
                scan,
                number(plan, "watermark"),
                0,
                null,
                coverage.origin(),
                number(plan, "nextWatermark"),
                coverage,
                true);

        plan.set("export", Json.MAPPER.valueToTree(fingerprint));
        plan.set("start", Json.MAPPER.valueToTree(start));
        if (plan.has("followed")) {
            plan.set(
                    "followed",
                    Json.MAPPER.valueToTree(
                            FeedPosition.at(Instant.parse(plan.get("followed").asText()))));
        }
        plan.set(
                "warnings",
                Json.MAPPER.valueToTree(plan.required("warnings")
                        .valueStream()
                        .map(text -> CommonCode.UNSPECIFIED.warning(text.asText()))
                        .toList()));
    }

    /** What {@link PlanSettings#digest} was then. */
    static String digest(Export export, String keyMark) {
        Fingerprint now = Fingerprint.of(export, keyMark, null, null);
        String masking = Stream.of(now.masking(), keyMark.isEmpty() ? "" : "hashKey #" + keyMark)
                .filter(part -> !part.isEmpty())
                .collect(joining("; "));
        List<Object> parts = Lists.newArrayList(
                new OldFingerprint(
                        now.table(),
                        now.source(),
                        now.filter(),
                        now.key(),
                        now.cursor(),
                        masking,
                        now.keepsHistory(),
                        now.layout()),
                export.source().label(),
                requireNonNullElse(export.cursor(), ""),
                requireNonNullElse(export.deleted(), ""),
                PlanSettings.sorted(export.fields().rename()),
                PlanSettings.sorted(export.fields().types()),
                export.fields().newFields(),
                export.deletes() == Export.Deletes.UNSET
                        ? !export.source().hasRetention()
                        : export.deletes() == Export.Deletes.APPLY,
                export.destination().mode(),
                export.batch());
        Optional.ofNullable(export.firebase())
                .ifPresent(layout -> parts.add(new OldLayout(layout.oldData(), layout.pathParams())));
        Optional.ofNullable(export.transform()).map(Transform::url).ifPresent(parts::add);
        return Words.digest(Json.write(parts), 16);
    }

    private static @Nullable Long number(ObjectNode plan, String field) {
        return plan.has(field) ? (Long) plan.get(field).asLong() : null;
    }
}
