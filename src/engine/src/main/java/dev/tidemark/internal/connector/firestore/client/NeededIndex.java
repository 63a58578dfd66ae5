package dev.tidemark.internal.connector.firestore.client;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.firestore.admin.v1.Index;
import com.google.firestore.admin.v1.Index.IndexField;
import com.google.firestore.v1.StructuredQuery;
import com.google.firestore.v1.StructuredQuery.Direction;
import com.google.firestore.v1.StructuredQuery.FieldFilter;
import com.google.firestore.v1.StructuredQuery.Filter;
import com.google.firestore.v1.StructuredQuery.UnaryFilter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The index that serves a query in the Enterprise edition: the fields of its equalities, and then those of its order.
 */
record NeededIndex(String collection, boolean group, List<String> equalities, List<IndexField> order) {
    private static final Set<FieldFilter.Operator> EQUALITIES = Set.of(
            FieldFilter.Operator.EQUAL,
            FieldFilter.Operator.IN,
            FieldFilter.Operator.ARRAY_CONTAINS,
            FieldFilter.Operator.ARRAY_CONTAINS_ANY);
    private static final Set<UnaryFilter.Operator> UNARY_EQUALITIES =
            Set.of(UnaryFilter.Operator.IS_NULL, UnaryFilter.Operator.IS_NAN);
    private static final Pattern SAFE_IN_A_SHELL = Pattern.compile("[\\w.,=-]+");

    static NeededIndex of(StructuredQuery query) {
        List<IndexField> order = query.getOrderByList().stream()
                .map(by -> field(by.getField().getFieldPath(), by.getDirection()))
                .toList();
        List<String> equalities = equalities(query.getWhere())
                .filter(path -> order.stream().noneMatch(by -> by.getFieldPath().equals(path)))
                .distinct()
                .toList();
        return new NeededIndex(
                query.getFrom(0).getCollectionId(), query.getFrom(0).getAllDescendants(), equalities, order);
    }

    boolean isServedBy(Index index) {
        List<IndexField> fields = index.getFieldsList();
        int leading = equalities.size();
        return group == (index.getQueryScope() == Index.QueryScope.COLLECTION_GROUP)
                && fields.size() >= leading + order.size()
                && fields.stream()
                        .limit(leading)
                        .map(IndexField::getFieldPath)
                        .collect(toSet())
                        .equals(Set.copyOf(equalities))
                && fields.subList(leading, leading + order.size()).equals(order);
    }

    /** The command that creates it. */
    String command(String project, String database) {
        Stream<String> place = Stream.of(
                "--project=" + project,
                "--database=" + database,
                "--collection-group=" + collection,
                "--query-scope=" + (group ? "collection-group" : "collection"));
        Stream<String> fields = Stream.concat(
                        equalities.stream().map(path -> field(path, Direction.ASCENDING)), order.stream())
                .map(field -> "--field-config=field-path=" + field.getFieldPath() + ",order="
                        + field.getOrder().name().toLowerCase(Locale.ROOT));
        return Stream.concat(place, fields)
                .map(word -> SAFE_IN_A_SHELL.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" ", "gcloud firestore indexes composite create ", ""));
    }

    private static Stream<String> equalities(Filter filter) {
        if (filter.hasFieldFilter()
                && EQUALITIES.contains(filter.getFieldFilter().getOp())) {
            return Stream.of(filter.getFieldFilter().getField().getFieldPath());
        } else if (filter.hasUnaryFilter()
                && UNARY_EQUALITIES.contains(filter.getUnaryFilter().getOp())) {
            return Stream.of(filter.getUnaryFilter().getField().getFieldPath());
        }
        return filter.getCompositeFilter().getFiltersList().stream().flatMap(NeededIndex::equalities);
    }

    private static IndexField field(String path, Direction direction) {
        return IndexField.newBuilder()
                .setFieldPath(path)
                .setOrder(direction == Direction.DESCENDING ? IndexField.Order.DESCENDING : IndexField.Order.ASCENDING)
                .build();
    }
}
