package dev.tidemark.testkit.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** npm's elasticdump, with large pages and its throttle lifted. It is installed into {@code target/} on first use. */
final class Elasticdump {
    static final String NAME = "elasticdump 6.125.1";

    /** It asks for the version, which the servers' test builds do not tell. A proxy that answered would slow it down. */
    private static final String VERSION_KNOWN = """
            require('elasticdump/lib/transports/__es__/_base').prototype._parseVersion = () => ({version: '7.10.2'})
            """;

    private final Rig rig;
    private final Path program;
    private final Path preamble;

    Elasticdump(Rig rig) throws IOException {
        this.rig = rig;
        Path home = rig.root().resolve("src/testkit/target/" + NAME.replace(' ', '-'));
        program = home.resolve("node_modules/.bin/elasticdump");
        if (!Files.exists(program)) {
            rig.run(List.of(
                    "npm", "install", "--ignore-scripts", "--no-audit", "--prefix=" + home, NAME.replace(' ', '@')));
        }
        preamble = Files.writeString(home.resolve("version.js"), VERSION_KNOWN);
    }

    Measurement dump(String indexUrl, Path file) throws IOException {
        return rig.run(List.of(
                "node",
                "--require=" + preamble,
                program.toString(),
                "--input=" + indexUrl,
                "--output=" + file,
                "--type=data",
                "--limit=10000",
                "--intervalCap=100000",
                "--concurrencyInterval=1",
                "--quiet"));
    }
}
