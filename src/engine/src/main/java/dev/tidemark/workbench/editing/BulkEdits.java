package dev.tidemark.workbench.editing;

import dev.tidemark.workbench.yaml.YamlText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes one setting of many exports. Every file is judged before any is written, and each is written once. A whole
 * file of many members gets the setting at its top, so that later members have it too.
 */
public final class BulkEdits {
    private static final List<String> SCHEDULE = List.of("schedule");
    private static final List<String> RUN = List.of("schedule", "run");
    private static final List<String> PAUSED = List.of("paused");
    private static final String OVERRIDES = "overrides";

    /** What becomes of the overrides that have a setting, when their whole file is given it. */
    public enum Overrides {
        KEPT,
        REPLACED
    }

    private final Exports exports;
    private final Overrides overrides;

    BulkEdits(Exports exports, Overrides overrides) {
        this.overrides = overrides;
        this.exports = exports;
    }

    public void pause(List<ExportRef> refs, boolean paused) {
        change(refs, PAUSED, (yaml, place) -> withPaused(yaml, place, paused));
    }

    /**
     * Keeps the times of repairs. An export that gets a schedule is no longer paused.
     *
     * @param run null for none, which pauses a member whose file has one
     */
    public void schedule(List<ExportRef> refs, @Nullable String run) {
        change(refs, RUN, (yaml, place) -> {
            if (run == null) {
                YamlText without = withoutRun(yaml, place);
                boolean inherits = !place.isEmpty()
                        && (yaml.get(RUN).isPresent() || yaml.get(SCHEDULE).isPresent());
                return inherits ? withPaused(without, place, true) : without;
            }
            boolean spelledOut = !yaml.keys(at(place, SCHEDULE)).isEmpty();
            return withPaused(yaml.set(at(place, spelledOut ? RUN : SCHEDULE), run), place, false);
        });
    }

    /** @param value null removes it, after which a member has its file's */
    public void set(List<ExportRef> refs, String key, @Nullable String value) {
        List<String> path = List.of(key);
        change(
                refs,
                path,
                (yaml, place) -> value == null ? yaml.remove(at(place, path)) : yaml.set(at(place, path), value));
    }

    /** @param edit is given the path under which the export's own settings stand */
    private void change(List<ExportRef> refs, List<String> setting, BiFunction<YamlText, List<String>, YamlText> edit) {
        Map<ExportRef, YamlText> files = new LinkedHashMap<>();
        for (ExportRef ref : refs) {
            ExportRef file = ExportRef.of(ref.file());
            YamlText yaml = files.computeIfAbsent(file, absent -> YamlText.of(exports.read(file), file.file()));
            if (ref.member() == null && overrides == Overrides.REPLACED) {
                for (String override : yaml.keys(List.of(OVERRIDES))) {
                    List<String> place = List.of(OVERRIDES, override);
                    yaml = setting.equals(RUN)
                            ? withoutRun(yaml, place).remove(at(place, PAUSED))
                            : yaml.remove(at(place, setting));
                }
            }
            files.put(file, edit.apply(yaml, ExportText.of(yaml.text(), ref).own()));
        }
        files.forEach((file, yaml) -> exports.validate(file, yaml.text()));
        files.forEach((file, yaml) -> exports.save(file, yaml.text()));
    }

    private static YamlText withPaused(YamlText yaml, List<String> place, boolean paused) {
        boolean inherited = !place.isEmpty()
                && yaml.get(PAUSED)
                        .filter(value -> value.matches("(?i)true|yes|on"))
                        .isPresent();
        return paused == inherited
                ? yaml.remove(at(place, PAUSED))
                : yaml.set(at(place, PAUSED), String.valueOf(paused));
    }

    /** A zone alone is no schedule. */
    private static YamlText withoutRun(YamlText yaml, List<String> place) {
        return yaml.remove(at(place, yaml.keys(at(place, SCHEDULE)).contains("repair") ? RUN : SCHEDULE));
    }

    private static List<String> at(List<String> place, List<String> path) {
        return Stream.concat(place.stream(), path.stream()).toList();
    }
}
