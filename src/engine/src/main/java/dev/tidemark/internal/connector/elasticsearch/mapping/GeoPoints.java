package dev.tidemark.internal.connector.elasticsearch.mapping;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Doubles;
import dev.tidemark.internal.document.JsonValues;
import dev.tidemark.internal.document.Value;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The six ways to write a {@code geo_point}. One with a height stays as it is, since a point has no room for that. */
final class GeoPoints {
    private static final String BASE_32 = "0123456789bcdefghjkmnpqrstuvwxyz";
    private static final Pattern GEOHASH = Pattern.compile("[" + BASE_32 + "]{1,12}");
    private static final Pattern PAIR = Pattern.compile("([^,]++),([^,]++)");
    private static final Pattern WKT =
            Pattern.compile("(?i)\\s*+POINT\\s*+\\(\\s*+(\\S++)\\s++([^\\s)]++)\\s*+\\)\\s*+");

    private GeoPoints() {}

    static Value convert(Value value) {
        if (value instanceof Value.Array array
                && array.items().stream().noneMatch(item -> item instanceof Value.Int || item instanceof Value.Real)) {
            return new Value.Array(
                    array.items().stream().map(GeoPoints::convert).toList());
        }
        return requireNonNullElse(point(value), value);
    }

    private static @Nullable Value point(Value value) {
        if (value instanceof Value.Array array && array.items().size() == 2) {
            return point(number(array.items().get(1)), number(array.items().get(0)));
        } else if (value instanceof Value.Text text) {
            return parse(text.value());
        } else if (!(value instanceof Value.Struct)) {
            return null;
        }
        Map<String, Value> fields = ((Value.Struct) value).fields();
        if (fields.size() == 1 && fields.get("geohash") instanceof Value.Text hash) {
            return geohash(hash.value());
        } else if (fields.size() != 2) {
            return null;
        } else if (fields.get("type") instanceof Value.Text type && type.value().equalsIgnoreCase("point")) {
            return fields.get("coordinates") instanceof Value.Array pair ? point(pair) : null;
        }
        return point(number(fields.get("lat")), number(fields.get("lon")));
    }

    private static @Nullable Value parse(String text) {
        Matcher pair = PAIR.matcher(text);
        if (pair.matches()) {
            return point(number(pair.group(1)), number(pair.group(2)));
        }
        Matcher wkt = WKT.matcher(text);
        return wkt.matches() ? point(number(wkt.group(2)), number(wkt.group(1))) : geohash(text);
    }

    /** The cell's south-west corner, which is what the server indexes. */
    private static @Nullable Value geohash(String hash) {
        if (!GEOHASH.matcher(hash).matches()) {
            return null;
        }
        double[] corner = {-180, -90};
        double[] span = {360, 180};
        for (int bit = 0; bit < 5 * hash.length(); bit++) {
            span[bit % 2] /= 2;
            corner[bit % 2] += span[bit % 2] * ((BASE_32.indexOf(hash.charAt(bit / 5)) >> (4 - bit % 5)) & 1);
        }
        return new Value.Point(corner[1], corner[0]);
    }

    private static @Nullable Value point(double latitude, double longitude) {
        return Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 ? new Value.Point(latitude, longitude) : null;
    }

    private static double number(@Nullable Value value) {
        if (value instanceof Value.Real real) {
            return real.value();
        }
        return value == null ? Double.NaN : number(JsonValues.text(value));
    }

    private static double number(String text) {
        return requireNonNullElse(Doubles.tryParse(text.strip()), Double.NaN);
    }
}
