package dev.tidemark.testkit.benchmark;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Ints;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The command line.
 *
 * @param keep where the search servers keep their indices for the next benchmark; null to keep none
 */
record Options(List<Work> works, int documents, int repeat, int seconds, Path keep) {
    private static final int FEWEST_DOCUMENTS = 1_000;
    private static final int MOST_DOCUMENTS = 100_000_000;

    static Options parse(List<String> arguments) {
        List<Work> works = new ArrayList<>();
        int documents = 1_000_000;
        int repeat = 3;
        int seconds = 300;
        Path keep = null;
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            switch (word) {
                case "--documents" -> documents = number(word, rest, FEWEST_DOCUMENTS, MOST_DOCUMENTS);
                case "--repeat" -> repeat = number(word, rest, 1, 100);
                case "--seconds" -> seconds = number(word, rest, 10, 86_400);
                case "--keep" -> keep = folder(word, rest);
                default -> works.add(Work.named(word));
            }
        }
        return new Options(works.isEmpty() ? List.of(Work.values()) : works, documents, repeat, seconds, keep);
    }

    static String usage() {
        return """
                Usage: src/testkit/benchmark [--documents 1000000] [--repeat 3] [--seconds 300] [--keep FOLDER] [WORK...]
                Without a WORK, all are done. Exports of ten times the documents are made once.
                With --keep, search indices are written once and stay in the folder for later benchmarks.
                """
                + Stream.of(Work.values())
                        .map(work -> "  %-14s %s".formatted(work.word(), work.description()))
                        .collect(joining("\n"));
    }

    private static Path folder(String option, Iterator<String> rest) {
        if (!rest.hasNext()) {
            throw new IllegalArgumentException(option + " takes a folder.");
        }
        return Path.of(rest.next()).toAbsolutePath();
    }

    private static int number(String option, Iterator<String> rest, int least, int most) {
        Integer number = rest.hasNext() ? Ints.tryParse(rest.next()) : null;
        if (number == null || number < least || number > most) {
            throw new IllegalArgumentException(option + " takes a number from " + least + " to " + most + ".");
        }
        return number;
    }
}
