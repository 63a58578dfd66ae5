package dev.tidemark.testkit.firestore;

import com.google.firestore.v1.Cursor;
import com.google.firestore.v1.Document;
import com.google.firestore.v1.StructuredQuery;
import com.google.firestore.v1.StructuredQuery.Direction;
import com.google.firestore.v1.StructuredQuery.FieldFilter.Operator;
import com.google.firestore.v1.StructuredQuery.FieldReference;
import com.google.firestore.v1.StructuredQuery.Order;
import com.google.firestore.v1.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Which documents a query ranges over and in which order: all of it but cursors, limit and projection.
 *
 * @param order complete, so it ends with the name
 */
record Query(String root, String parent, String collection, boolean group, Filters filters, List<Order> order) {
    static Query of(String root, String parent, StructuredQuery query) {
        if (query.getFromCount() != 1 || query.hasFindNearest()) {
            throw Names.unsupported("vector searches, or queries of several collections");
        }
        Filters filters = Filters.of(query.getWhere(), root);
        if (query.getFrom(0).getCollectionId().isEmpty()) {
            requireByName(query, filters);
        } else {
            Names.parse(parent + "/" + query.getFrom(0).getCollectionId() + "/any");
        }
        return new Query(
                root,
                parent,
                query.getFrom(0).getCollectionId(),
                query.getFrom(0).getAllDescendants(),
                filters,
                completeOrder(query.getOrderByList(), filters));
    }

    /** No index spans collections, so a query that names none can use nothing but rising names. */
    private static void requireByName(StructuredQuery query, Filters filters) {
        if (!query.getFrom(0).getAllDescendants()) {
            throw Names.unsupported("queries of a document's direct children in any collection");
        }
        List<Order> order = completeOrder(query.getOrderByList(), filters);
        if (order.size() > 1
                || order.get(0).getDirection() == Direction.DESCENDING
                || !filters.equalityFields().isEmpty()) {
            throw Names.invalid("kind is required for all filters and orders except __key__ ascending");
        }
    }

    /** Those of the documents that the query returns, in its order. One that lacks an ordered field is left out. */
    List<Document> select(Stream<Document> documents) {
        List<Field> fields = orderedFields();
        return documents
                .filter(document -> isInCollection(document.getName()) && filters.match(document))
                .map(document -> Map.entry(key(fields, document), document))
                .filter(entry -> entry.getKey().stream().allMatch(Objects::nonNull))
                .sorted(Map.Entry.comparingByKey(this::compare))
                .map(Map.Entry::getValue)
                .toList();
    }

    /**
     * The query without its bounds on the first field of an ascending order, if those are on both sides and of one type.
     * Many such queries then share one sorted list, as they would share an index.
     */
    Optional<Query> withoutRange() {
        List<Filters.Condition> bounds = bounds();
        boolean closed = bounds.stream().map(Query::isLower).distinct().count() == 2
                && bounds.stream()
                                .map(bound -> ValueOrder.type(bound.operand()))
                                .distinct()
                                .count()
                        == 1;
        if (!closed || order.get(0).getDirection() == Direction.DESCENDING) {
            return Optional.empty();
        }
        Filters rest = new Filters(
                filters.conditions().stream().filter(c -> !bounds.contains(c)).toList());
        return Optional.of(new Query(root, parent, collection, group, rest, order));
    }

    /** @param sorted the result of {@link #withoutRange} */
    List<Document> range(List<Document> sorted) {
        List<Document> within = sorted;
        for (Filters.Condition bound : bounds()) {
            int least = bound.operator() == Operator.GREATER_THAN || bound.operator() == Operator.LESS_THAN_OR_EQUAL
                    ? 1
                    : 0;
            int edge = firstWhere(
                    within, document -> ValueOrder.compare(bound.field().in(document), bound.operand()) >= least);
            within = isLower(bound) ? within.subList(edge, within.size()) : within.subList(0, edge);
        }
        return within;
    }

    Query wholeCollection() {
        StructuredQuery.Builder plain = StructuredQuery.newBuilder();
        plain.addFromBuilder().setCollectionId(collection).setAllDescendants(group);
        return of(root, parent, plain.build());
    }

    boolean matches(Document document) {
        return !select(Stream.of(document)).isEmpty();
    }

    /** The part of the sorted documents that lies between the request's cursors. */
    List<Document> between(List<Document> sorted, StructuredQuery request) {
        int start = request.hasStartAt() ? position(sorted, request.getStartAt()) : 0;
        int end = request.hasEndAt() ? position(sorted, request.getEndAt()) : sorted.size();
        return sorted.subList(start, Math.max(start, end));
    }

    List<Field> orderedFields() {
        return order.stream()
                .map(by -> Field.parse(by.getField().getFieldPath()))
                .toList();
    }

    /** The index of the first document that passes a test which all later ones pass too. */
    static int firstWhere(List<Document> sorted, Predicate<Document> test) {
        int low = 0;
        for (int high = sorted.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (test.test(sorted.get(middle))) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private List<Filters.Condition> bounds() {
        String first = order.get(0).getField().getFieldPath();
        return filters.conditions().stream()
                .filter(c -> c.field().text().equals(first))
                .filter(c ->
                        isLower(c) || c.operator() == Operator.LESS_THAN || c.operator() == Operator.LESS_THAN_OR_EQUAL)
                .toList();
    }

    private static boolean isLower(Filters.Condition bound) {
        return bound.operator() == Operator.GREATER_THAN || bound.operator() == Operator.GREATER_THAN_OR_EQUAL;
    }

    private int position(List<Document> sorted, Cursor cursor) {
        if (cursor.getValuesCount() > order.size()) {
            throw Names.invalid("Cursor has too many values.");
        } else if (cursor.getValuesCount() == order.size()) {
            String name = cursor.getValues(order.size() - 1).getReferenceValue();
            Names.requireDocument(name, root);
            if (!group && !isInCollection(name)) {
                throw Names.invalid("Cursor has a document outside the query's collection.");
            }
        }
        cursor.getValuesList().stream().filter(Value::hasTimestampValue).forEach(Writes::requireStorableTime);
        List<Field> fields = orderedFields();
        return firstWhere(
                sorted,
                document -> compare(key(fields, document), cursor.getValuesList()) >= (cursor.getBefore() ? 0 : 1));
    }

    private boolean isInCollection(String name) {
        int id = name.lastIndexOf('/');
        int start = name.lastIndexOf('/', id - 1);
        return name.startsWith(parent + "/")
                && (group || start == parent.length())
                && (collection.isEmpty() || name.substring(start + 1, id).equals(collection));
    }

    private int compare(List<Value> key, List<Value> prefix) {
        for (int i = 0; i < prefix.size(); i++) {
            int result = Integer.signum(ValueOrder.compare(key.get(i), prefix.get(i)));
            if (result != 0) {
                return order.get(i).getDirection() == Direction.DESCENDING ? -result : result;
            }
        }
        return 0;
    }

    private static List<Value> key(List<Field> fields, Document document) {
        return fields.stream().map(field -> field.in(document)).toList();
    }

    private static List<Order> completeOrder(List<Order> stated, Filters filters) {
        List<Order> order = new ArrayList<>();
        List<String> fields = new ArrayList<>();
        Direction direction = Direction.ASCENDING;
        for (Order by : stated) {
            direction = by.getDirection() == Direction.DESCENDING ? Direction.DESCENDING : Direction.ASCENDING;
            if (fields.contains(by.getField().getFieldPath())) {
                throw Names.invalid("order by clause cannot contain duplicate fields");
            }
            fields.add(by.getField().getFieldPath());
            order.add(by.toBuilder().setDirection(direction).build());
        }
        for (String field : Stream.concat(filters.inequalityFields().stream(), Stream.of(Field.NAME))
                .toList()) {
            if (!fields.contains(field)) {
                fields.add(field);
                order.add(Order.newBuilder()
                        .setField(FieldReference.newBuilder().setFieldPath(field))
                        .setDirection(direction)
                        .build());
            }
        }
        if (fields.indexOf(Field.NAME) != fields.size() - 1) {
            throw Names.invalid("order by clause cannot contain more fields after the key");
        }
        return order;
    }
}
