package dev.tidemark.spark;

import dev.tidemark.internal.support.Backoff;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** The jar's entry point with waits that suit local servers. */
public final class ImpatientMain {
    static final Backoff BACKOFF = new Backoff(Duration.ofMillis(5));

    private ImpatientMain() {}

    public static void main(String[] arguments) {
        Main.run(BACKOFF, arguments);
    }

    /** Spark loads this class beside the product's only if it comes in a jar. */
    static Path jarIn(Path folder) throws IOException {
        String name = ImpatientMain.class.getName().replace('.', '/') + ".class";
        Path file = folder.resolve("impatient.jar");
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file));
                InputStream bytes = ImpatientMain.class.getResourceAsStream("/" + name)) {
            jar.putNextEntry(new JarEntry(name));
            bytes.transferTo(jar);
        }
        return file;
    }
}
