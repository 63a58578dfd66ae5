package dev.tidemark.internal.connector.firestore.tracking;

import dev.tidemark.internal.spi.source.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * The places of documents that a wildcard's query counts though they are not on its path. Remembering them keeps a few
 * from passing for a difference in every run.
 */
final class Strays {
    static final int MOST = 500;

    private record Saved(List<String> places) {}

    private final CountAxis axis;
    private final List<String> places;

    Strays(CountAxis axis, Position position) {
        this.axis = axis;
        places = new ArrayList<>(
                position.get(part(), Saved.class).map(Saved::places).orElse(List.of()));
    }

    static UncountableException tooMany() {
        return new UncountableException(
                "Other collections of the same name lie among the exported ones, and Firestore counts them too.");
    }

    int size() {
        return places.size();
    }

    long in(AxisRange span) {
        return places.stream().filter(place -> holds(span, place)).count();
    }

    /** The span was read whole, and these are all that it has. */
    void replace(AxisRange span, Collection<String> found) {
        places.removeIf(place -> holds(span, place));
        places.addAll(found);
        if (places.size() > MOST) {
            places.clear();
            throw tooMany();
        }
    }

    Position save(Position position) {
        return position.with(part(), new Saved(places));
    }

    private boolean holds(AxisRange span, String place) {
        String from = span.from();
        String until = span.until();
        return (from == null || axis.order().compare(from, place) <= 0)
                && (until == null || axis.order().compare(place, until) < 0);
    }

    private String part() {
        return axis.id() + "Strays";
    }
}
