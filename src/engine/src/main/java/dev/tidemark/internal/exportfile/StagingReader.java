package dev.tidemark.internal.exportfile;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.settings.yaml.Setting;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code staging}: a bucket's address or a folder. */
final class StagingReader {
    private static final Pattern BUCKET = Pattern.compile("(?is)gs://([a-z0-9][a-z0-9._-]{1,221})(/.*)?");

    private StagingReader() {}

    static Export.Staging read(Setting setting) {
        if (!setting.text().matches("(?s)\\w\\w+:/.*")) {
            return new Export.Staging.Folder(setting.path());
        }
        return setting.as(text -> {
            Matcher uri = BUCKET.matcher(text);
            if (!uri.matches() || text.matches("(?s).*[*\\p{Cc}].*")) {
                throw new IllegalArgumentException(
                        "Write gs://bucket/folder, with no asterisk, or the path of a local folder.");
            }
            // BigQuery cannot load an object whose name holds two slashes in a row.
            String prefix = Splitter.on('/')
                    .omitEmptyStrings()
                    .splitToStream(requireNonNullElse(uri.group(2), ""))
                    .map(part -> part + "/")
                    .collect(joining());
            return new Export.Staging.Bucket(uri.group(1), prefix);
        });
    }
}
