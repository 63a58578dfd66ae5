package dev.tidemark.internal.settings.yaml;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.support.Words;
import java.nio.file.Path;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Parses YAML into nodes, which know their place in the text. */
public final class YamlNodes {
    private static final int ALIAS_LIMIT = 20;

    private YamlNodes() {}

    /** Empty for a file with nothing but comments. */
    public static Optional<Node> parse(String yaml, Path file) {
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new CoreSchema())
                .setMaxAliasesForCollections(ALIAS_LIMIT)
                // The parser copies its buffer at each refill, which makes one long line cost seconds.
                .setBufferSize(yaml.length() + 1)
                .build();
        try {
            Parser parser = new BoundedParser(new ParserImpl(settings, new StreamReader(settings, yaml)), file);
            return new Composer(settings, parser)
                    .getSingleNode()
                    .filter(root -> !root.getTag().equals(Tag.NULL));
        } catch (MarkedYamlEngineException e) {
            // Neither the library's message nor the exception is passed on: they quote the line, which may hold a
            // secret.
            int line = e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1);
            String problem =
                    e.getProblem().replaceFirst("(?s)(undefined alias|undefined tag handle|but found:?).*", "$1 …");
            throw CommonCode.INVALID_SETTING.needsFix(
                    file + ", line " + line + ": this is not valid YAML (" + problem + ").",
                    "Indent with spaces, and put quotes around values that hold * : # or braces.");
        } catch (YamlEngineException e) {
            if (String.valueOf(e.getMessage()).contains("aliases")) {
                throw CommonCode.INVALID_SETTING.needsFix(
                        file + " has more than " + ALIAS_LIMIT + " aliases of maps and lists.",
                        "Write some of them out.");
            }
            throw CommonCode.INVALID_SETTING.needsFix(
                    file + " is not valid YAML: " + Words.sentence(e.getMessage()), "Save it as plain UTF-8 text.");
        }
    }
}
