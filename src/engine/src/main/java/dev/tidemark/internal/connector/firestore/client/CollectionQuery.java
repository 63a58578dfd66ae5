package dev.tidemark.internal.connector.firestore.client;

import com.google.firestore.v1.Cursor;
import com.google.firestore.v1.Document;
import com.google.firestore.v1.RunAggregationQueryRequest;
import com.google.firestore.v1.RunQueryRequest;
import com.google.firestore.v1.StructuredAggregationQuery;
import com.google.firestore.v1.StructuredAggregationQuery.Aggregation;
import com.google.firestore.v1.StructuredQuery;
import com.google.firestore.v1.StructuredQuery.CollectionSelector;
import com.google.firestore.v1.StructuredQuery.CompositeFilter;
import com.google.firestore.v1.StructuredQuery.Direction;
import com.google.firestore.v1.StructuredQuery.Filter;
import com.google.firestore.v1.StructuredQuery.Order;
import com.google.firestore.v1.StructuredQuery.Projection;
import com.google.firestore.v1.Target;
import com.google.protobuf.Int32Value;
import com.google.protobuf.Int64Value;
import com.google.protobuf.Timestamp;
import dev.tidemark.internal.document.FieldPath;
import dev.tidemark.internal.document.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query under construction. Its order is complete, as the Enterprise edition adds nothing to it.
 *
 * @param order ends with the name
 * @param readTime null for the present
 */
public record CollectionQuery(
        String parent,
        StructuredQuery proto,
        List<FieldPath> order,
        @Nullable Timestamp readTime) {
    private static final Pattern RESERVED = Pattern.compile("|__.*__", Pattern.DOTALL);

    /** @param group also the collections of this id further down */
    public static CollectionQuery of(String parent, String collection, boolean group) {
        StructuredQuery proto = StructuredQuery.newBuilder()
                .addFrom(CollectionSelector.newBuilder()
                        .setCollectionId(collection)
                        .setAllDescendants(group))
                .build();
        return new CollectionQuery(parent, proto, List.of(), null).orderedBy(List.of(), Direction.ASCENDING);
    }

    public CollectionQuery where(List<Filter> more) {
        List<Filter> all = new ArrayList<>();
        if (proto.getWhere().hasCompositeFilter()) {
            all.addAll(proto.getWhere().getCompositeFilter().getFiltersList());
        } else if (proto.hasWhere()) {
            all.add(proto.getWhere());
        }
        all.addAll(more);
        if (all.size() < 2) {
            return all.isEmpty() ? this : with(proto.toBuilder().setWhere(all.get(0)));
        }
        return with(proto.toBuilder()
                .setWhere(Filter.newBuilder()
                        .setCompositeFilter(CompositeFilter.newBuilder()
                                .setOp(CompositeFilter.Operator.AND)
                                .addAllFilters(all))));
    }

    /** By these fields first, and then as before. */
    public CollectionQuery orderedBy(List<FieldPath> first, Direction direction) {
        List<FieldPath> fields = Stream.of(first, order, List.of(Protos.NAME))
                .flatMap(List::stream)
                .distinct()
                .toList();
        StructuredQuery.Builder ordered = proto.toBuilder().clearOrderBy();
        fields.forEach(field -> ordered.addOrderBy(
                Order.newBuilder().setField(Protos.field(field)).setDirection(direction)));
        return new CollectionQuery(parent, ordered.build(), fields, readTime);
    }

    /** The whole collection in no order, which needs no index in any edition. It has no second page. */
    public CollectionQuery unordered() {
        return new CollectionQuery(
                parent,
                StructuredQuery.newBuilder().addAllFrom(proto.getFromList()).build(),
                List.of(),
                readTime);
    }

    public CollectionQuery descending() {
        return orderedBy(List.of(), Direction.DESCENDING);
    }

    public boolean isByName() {
        return order.size() == 1;
    }

    /**
     * Returns only these fields and those of the order. Each comes with its whole top-level field, since Firestore
     * does not follow a path into an array.
     */
    public CollectionQuery only(List<FieldPath> fields) {
        Projection.Builder projection = Projection.newBuilder().addFields(Protos.field(Protos.NAME));
        Stream.concat(order.stream(), fields.stream())
                .filter(field -> !field.equals(FieldPath.ROOT))
                .flatMap(field -> Stream.of(field.segments().get(0), field.dotted()))
                .filter(name -> !RESERVED.matcher(name).matches())
                .distinct()
                .forEach(name -> projection.addFields(Protos.field(FieldPath.of(name))));
        return fields.contains(FieldPath.ROOT) ? this : with(proto.toBuilder().setSelect(projection));
    }

    public CollectionQuery keysOnly() {
        return only(List.of());
    }

    /** Null leaves that end as it is. */
    public CollectionQuery between(@Nullable Cursor start, @Nullable Cursor end) {
        StructuredQuery.Builder range = proto.toBuilder();
        if (start != null) {
            range.setStartAt(start);
        }
        return with(end == null ? range : range.setEndAt(end));
    }

    CollectionQuery after(Document document) {
        return between(before(document).toBuilder().setBefore(false).build(), null);
    }

    public CollectionQuery at(Instant time) {
        return new CollectionQuery(parent, proto, order, Protos.timestamp(Times.micros(time)));
    }

    /** The place just before the document in this order. */
    public Cursor before(Document document) {
        Cursor.Builder cursor = Cursor.newBuilder().setBefore(true);
        order.forEach(field -> cursor.addValues(Protos.find(field, document)));
        return cursor.build();
    }

    RunQueryRequest page(int limit) {
        RunQueryRequest.Builder request = RunQueryRequest.newBuilder()
                .setParent(parent)
                .setStructuredQuery(proto.toBuilder().setLimit(Int32Value.of(limit)));
        return (readTime == null ? request : request.setReadTime(readTime)).build();
    }

    RunAggregationQueryRequest count(String alias, long upTo) {
        RunAggregationQueryRequest.Builder request = RunAggregationQueryRequest.newBuilder()
                .setParent(parent)
                .setStructuredAggregationQuery(StructuredAggregationQuery.newBuilder()
                        .setStructuredQuery(proto.toBuilder().clearSelect())
                        .addAggregations(Aggregation.newBuilder()
                                .setAlias(alias)
                                .setCount(Aggregation.Count.newBuilder().setUpTo(Int64Value.of(upTo)))));
        return (readTime == null ? request : request.setReadTime(readTime)).build();
    }

    Target listenFrom(Instant time) {
        return Target.newBuilder()
                .setTargetId(1)
                .setQuery(Target.QueryTarget.newBuilder().setParent(parent).setStructuredQuery(proto))
                .setReadTime(Protos.timestamp(Times.micros(time)))
                .build();
    }

    private CollectionQuery with(StructuredQuery.Builder changed) {
        return new CollectionQuery(parent, changed.build(), order, readTime);
    }
}
