package dev.tidemark.internal.connector.file;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.tidemark.api.CommonCode;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.PatternSyntaxException;

/** Finds the files that a {@code path} setting names. A name that exists as it is written is never a pattern. */
final class Glob {
    private static final CharMatcher SEPARATOR = CharMatcher.anyOf("/" + File.separator);
    private static final CharMatcher SPECIAL = CharMatcher.anyOf("*?[{");
    private static final CharMatcher WILDCARD = CharMatcher.anyOf("*?");
    private static final String ANY_FOLDERS = "**";

    private final Path folder;
    private final String pattern;

    Glob(Path folder, String pattern) {
        this.folder = folder.toAbsolutePath().normalize();
        this.pattern = pattern;
    }

    /** In order of name. Empty only when a wildcard matches nothing in a folder that exists. */
    List<SourceFile> list() {
        try {
            int special = SPECIAL.indexIn(pattern);
            int fixed = special < 0 ? pattern.length() : SEPARATOR.lastIndexIn(pattern.substring(0, special)) + 1;
            Path start = folder.resolve(pattern.substring(0, fixed)).normalize();
            if (special < 0 && Files.isDirectory(start)) {
                throw CommonCode.INVALID_SETTING.needsFix(
                        start + " is a folder.", "Name the files in it, as in " + start + File.separator + "*.jsonl");
            }
            Map<String, SourceFile> found = new TreeMap<>();
            collect(start, segments(pattern.substring(fixed)), found);
            if (found.isEmpty() && (WILDCARD.matchesNoneOf(pattern) || !Files.isDirectory(start))) {
                throw CommonCode.NOT_FOUND.needsFix(
                        "There is no file " + pattern + ".",
                        "Check source.path. A relative path starts at " + folder + ".");
            }
            return List.copyOf(found.values());
        } catch (PatternSyntaxException | InvalidPathException e) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    pattern + " is neither a file nor a valid pattern.",
                    "Write a path such as data/orders.jsonl or data/*.jsonl.gz.",
                    e);
        } catch (IOException | UncheckedIOException e) {
            throw CommonCode.FILE_ERROR.needsFix(
                    "The files " + pattern + " cannot be listed.", "Check that you may read their folders.", e);
        }
    }

    private static List<String> segments(String text) {
        List<String> segments = new ArrayList<>();
        for (String segment : Splitter.on(SEPARATOR).omitEmptyStrings().split(text)) {
            if (segment.startsWith(ANY_FOLDERS) && !segment.equals(ANY_FOLDERS)) {
                segments.addAll(List.of(ANY_FOLDERS, segment.substring(1)));
            } else {
                segments.add(segment);
            }
        }
        return segments;
    }

    private void collect(Path at, List<String> segments, Map<String, SourceFile> found) throws IOException {
        if (segments.isEmpty() && Files.isRegularFile(at)) {
            SourceFile file = describe(at.normalize());
            found.put(file.name(), file);
        }
        if (segments.isEmpty() || !Files.isDirectory(at)) {
            return;
        }
        String segment = segments.get(0);
        List<String> rest = segments.subList(1, segments.size());
        if (segment.equals(ANY_FOLDERS)) {
            collect(at, rest.isEmpty() ? List.of("*") : rest, found);
            for (Path child : children(at, "*")) {
                // A link may lead back to a parent.
                if (!Files.isSymbolicLink(child)) {
                    collect(child, segments, found);
                }
            }
        } else if (WILDCARD.matchesNoneOf(segment) && Files.exists(at.resolve(segment))) {
            collect(at.resolve(segment), rest, found);
        } else {
            for (Path child : children(at, segment)) {
                collect(child, rest, found);
            }
        }
    }

    /** As in a shell, hidden files match only when asked for: editors and macOS leave them beside the data. */
    private static List<Path> children(Path parent, String glob) throws IOException {
        List<Path> children = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent, glob)) {
            for (Path entry : entries) {
                if (glob.startsWith(".") || !String.valueOf(entry.getFileName()).startsWith(".")) {
                    children.add(entry);
                }
            }
        }
        return children;
    }

    private SourceFile describe(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        Path shown = file.startsWith(folder) ? folder.relativize(file) : file;
        return new SourceFile(
                shown.toString().replace(File.separatorChar, '/'),
                file,
                attributes.size(),
                attributes.lastModifiedTime());
    }
}
