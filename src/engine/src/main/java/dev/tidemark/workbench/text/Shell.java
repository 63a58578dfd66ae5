package dev.tidemark.workbench.text;

import static java.util.stream.Collectors.joining;

import dev.tidemark.api.RunOptions;
import dev.tidemark.internal.support.Words;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes commands in which users' text stays text. */
public enum Shell {
    POSIX,
    POWERSHELL;

    public static Shell ofThisSystem() {
        return File.separatorChar == '\\' ? POWERSHELL : POSIX;
    }

    public String run(@Nullable Path home, String export, RunOptions options) {
        List<String> words = new ArrayList<>(List.of("tidemark", "run"));
        options.since().ifPresent(since -> words.add("--since=" + since));
        options.until().ifPresent(until -> words.add("--until=" + until));
        options.dates().ifPresent(dates -> words.add("--date=" + dates));
        addIf(options.restart(), "--restart", words);
        addIf(options.reload(), "--reload", words);
        addIf(options.newHashKey(), "--new-hash-key", words);
        addIf(options.confirmed(), "--yes", words);
        addIf(options.stageOnly(), "--stage-only", words);
        addIf(options.allowDeletes(), "--allow-deletes", words);
        addIf(export.startsWith("-"), "--", words);
        words.add(export);
        String command = words.stream()
                .map(word -> word.matches("[\\w./:=-]+") ? word : quote(word))
                .collect(joining(" "));
        if (home == null) {
            return command;
        }
        String folder = quote(home.toString());
        return (this == POSIX ? "TIDEMARK_HOME=" + folder : "$env:TIDEMARK_HOME = " + folder + ";") + " " + command;
    }

    /** PowerShell takes typographic quotes for plain ones. */
    private String quote(String word) {
        return this == POSIX ? Words.forShell(word) : "'" + word.replaceAll("['‘’‚‛]", "$0$0") + "'";
    }

    private static void addIf(boolean condition, String word, List<String> words) {
        if (condition) {
            words.add(word);
        }
    }
}
