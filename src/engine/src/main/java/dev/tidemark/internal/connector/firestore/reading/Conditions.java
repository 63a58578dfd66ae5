package dev.tidemark.internal.connector.firestore.reading;

import static java.util.Objects.requireNonNull;

import com.google.firestore.v1.ArrayValue;
import com.google.firestore.v1.MapValue;
import com.google.firestore.v1.StructuredQuery.FieldFilter.Operator;
import com.google.firestore.v1.StructuredQuery.Filter;
import com.google.firestore.v1.StructuredQuery.UnaryFilter;
import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.connector.firestore.FirestoreSettings.Condition;
import dev.tidemark.internal.connector.firestore.client.Protos;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import dev.tidemark.internal.document.Value;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns an export's {@code where} into Firestore's filters. */
final class Conditions {
    private static final Map<String, Operator> OPERATORS = Map.of(
            "==", Operator.EQUAL,
            "!=", Operator.NOT_EQUAL,
            "<", Operator.LESS_THAN,
            "<=", Operator.LESS_THAN_OR_EQUAL,
            ">", Operator.GREATER_THAN,
            ">=", Operator.GREATER_THAN_OR_EQUAL,
            "in", Operator.IN,
            "not-in", Operator.NOT_IN,
            "array-contains", Operator.ARRAY_CONTAINS,
            "array-contains-any", Operator.ARRAY_CONTAINS_ANY);
    private static final Set<String> INEQUALITIES = Set.of("!=", "<", "<=", ">", ">=", "not-in");

    private final String root;

    Conditions(String root) {
        this.root = root;
    }

    /** The fields that Firestore orders the results by, whether asked to or not, in its order of them. */
    static List<FieldPath> ordered(List<Condition> where) {
        return where.stream()
                .filter(condition -> INEQUALITIES.contains(condition.operator()))
                .map(Condition::field)
                .filter(field -> !field.equals(Protos.NAME))
                .distinct()
                .sorted(Comparator.comparing(FieldPath::toString))
                .toList();
    }

    Filter filter(Condition condition) {
        Operator operator = requireNonNull(OPERATORS.get(condition.operator()));
        boolean isNull = condition.value() instanceof Value.Null;
        boolean isNan = condition.value() instanceof Value.Real real && Double.isNaN(real.value());
        if (!isNull && !isNan) {
            return Protos.filter(condition.field(), operator, operand(condition.value()));
        }
        UnaryFilter.Operator test =
                switch (operator) {
                    case EQUAL -> isNull ? UnaryFilter.Operator.IS_NULL : UnaryFilter.Operator.IS_NAN;
                    case NOT_EQUAL -> isNull ? UnaryFilter.Operator.IS_NOT_NULL : UnaryFilter.Operator.IS_NOT_NAN;
                    default ->
                        throw CommonCode.INVALID_SETTING.needsFix(
                                "Firestore cannot compare " + condition.field() + " with " + (isNull ? "null" : "NaN")
                                        + " by " + condition.operator() + ".",
                                "Use == or != in source.where.");
                };
        return Filter.newBuilder()
                .setUnaryFilter(UnaryFilter.newBuilder()
                        .setField(Protos.field(condition.field()))
                        .setOp(test))
                .build();
    }

    private com.google.firestore.v1.Value operand(Value value) {
        var operand = com.google.firestore.v1.Value.newBuilder();
        if (value instanceof Value.Bool bool) {
            return operand.setBooleanValue(bool.value()).build();
        } else if (value instanceof Value.Int number) {
            return Protos.integer(number.value());
        } else if (value instanceof Value.Real number) {
            return Protos.real(number.value());
        } else if (value instanceof Value.Decimal number) {
            return Protos.real(number.value().doubleValue());
        } else if (value instanceof Value.Text text) {
            return Protos.text(text.value());
        } else if (value instanceof Value.Time time) {
            return Protos.time(Times.micros(time.value()));
        } else if (value instanceof Value.Array array) {
            ArrayValue.Builder items = ArrayValue.newBuilder();
            array.items().forEach(item -> items.addValues(operand(item)));
            return operand.setArrayValue(items).build();
        } else if (value instanceof Value.Struct struct) {
            // Firestore never finds a reference by text, so one is written {reference: users/u1}.
            if (struct.fields().size() == 1 && struct.fields().get("reference") instanceof Value.Text path) {
                return Protos.reference(root + "/" + path.value().replaceFirst("^/", ""));
            }
            MapValue.Builder fields = MapValue.newBuilder();
            struct.fields().forEach((name, field) -> fields.putFields(name, operand(field)));
            return operand.setMapValue(fields).build();
        } else if (value instanceof Value.Null) {
            return Protos.NULL;
        }
        throw new IllegalArgumentException(
                "An export file cannot spell " + value.getClass().getSimpleName());
    }
}
