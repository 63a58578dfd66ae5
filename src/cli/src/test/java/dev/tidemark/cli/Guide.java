package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A page of docs/guides, followed from the top. A block that starts with a comment naming a file is saved there, and
 * the command of a {@code console} block is run. With {@code -Dupdate=true}, what it prints is written into the page.
 */
final class Guide {
    static final String HOME = "~/.local/share/tidemark";

    private static final Pattern BLOCK =
            Pattern.compile("(?ms)^```(?:\\w+\\n# (?<add>Add to )?(?<file>\\S+)\\n(?<text>.*?)"
                    + "|console\\n\\$ tidemark (?<command>[^\\n]+)\\n(?<output>.*?))^```");
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|(\\S+)");

    interface Reader {
        void save(String file, String text, boolean append) throws IOException;

        /** Returns what it printed. */
        String run(String... arguments) throws IOException;
    }

    private final Path page;
    private final Reader reader;
    private String text;
    private int position;

    Guide(String name, Reader reader) throws IOException {
        this.page = Path.of(System.getProperty("tidemark.root"), "docs/guides", name + ".md");
        this.reader = reader;
        this.text = Files.readString(page);
    }

    void followUpTo(String heading) throws IOException {
        assertThat(text.substring(position)).contains(heading);
        for (Matcher block = BLOCK.matcher(text);
                block.find(position) && block.start() < text.indexOf(heading, position);
                block = BLOCK.matcher(text)) {
            position = block.end();
            if (block.group("file") != null) {
                reader.save(block.group("file"), block.group("text"), block.group("add") != null);
            } else {
                compare(block, reader.run(words(block.group("command"))));
            }
        }
    }

    private void compare(Matcher block, String printed) throws IOException {
        if (Boolean.getBoolean("update") && !shape(printed).equals(shape(block.group("output")))) {
            text = text.substring(0, block.start("output")) + printed + text.substring(block.end("output"));
            position = block.start("output") + printed.length();
            Files.writeString(page, text);
        } else {
            assertThat(shape(printed))
                    .as("tidemark %s in %s; -Dupdate=true writes the page anew", block.group("command"), page)
                    .isEqualTo(shape(block.group("output")));
        }
    }

    /** Leaves out what can differ from run to run: times, sizes, reads, sampled values and padding. Rows are compared. */
    private static String shape(String output) {
        return output.replaceAll("\\d{4}-\\d\\d-\\d\\d([ T][\\d:.]+)?", "TIME")
                .replaceAll("[\\d.]+ [kM]?B\\b", "SIZE")
                .replaceAll("(?m)(?<=%  ).*$", "EXAMPLES")
                .replaceAll("read [\\d,]+ in|[\\d,]+ (document )?reads", "READS")
                .replaceAll("\\b(\\d+ min )?[\\d.]+ m?s\\b", "DURATION")
                .replaceAll("\\s+", " ")
                .strip();
    }

    private static String[] words(String command) {
        return WORD.matcher(command)
                .results()
                .map(word -> word.group(1) == null ? word.group(2) : word.group(1))
                .toArray(String[]::new);
    }
}
