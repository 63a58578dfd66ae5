package dev.tidemark.internal.service;

import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.support.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A service inherits nothing from the user's shell, and its file is no place for a secret. */
public final class Variables {
    /** They say where things are. */
    private static final List<String> KEPT = List.of(
            "PATH",
            "JAVA_HOME",
            "LANG",
            "LC_ALL",
            "LC_CTYPE",
            "TZ",
            "CLOUDSDK_CONFIG",
            "GOOGLE_CLOUD_PROJECT",
            "GOOGLE_APPLICATION_CREDENTIALS",
            "FIRESTORE_EMULATOR_HOST",
            "AWS_PROFILE",
            "AWS_REGION",
            "AWS_CONFIG_FILE",
            "AWS_SHARED_CREDENTIALS_FILE");

    /** Read without being named in any file. Java's options can hold a proxy's password. */
    private static final Pattern IMPLIED =
            Pattern.compile("TIDEMARK_SECRET_.*|TIDEMARK_JAVA_OPTS|AWS_SECRET_ACCESS_KEY");

    private Variables() {}

    /** The variables that these files or Tidemark itself would read, and that the service is not given. */
    public static List<String> withheld(List<Path> files, Map<String, String> environment) {
        Stream<String> named = files.stream()
                .filter(Files::isReadable)
                .flatMap(file -> Secret.VARIABLE.matcher(TextFiles.read(file)).results())
                .map(reference -> reference.group(1));
        return Stream.concat(named, environment.keySet().stream().filter(IMPLIED.asMatchPredicate()))
                .filter(name -> !isGiven(name))
                .distinct()
                .sorted()
                .toList();
    }

    public static boolean isGiven(String name) {
        return KEPT.contains(name) || name.equals("HOME") || name.equals("TIDEMARK_HOME");
    }

    static Map<String, String> given(Programs programs, Path home) {
        Map<String, String> given = new TreeMap<>(Map.of("TIDEMARK_HOME", home.toString()));
        for (String name : KEPT) {
            String value = programs.variable(name);
            if (!value.isEmpty()) {
                // The service starts in another folder.
                boolean isPath = name.matches(".*_(FILE|CREDENTIALS|CONFIG|HOME)");
                given.put(name, isPath ? Path.of(value).toAbsolutePath().toString() : value);
            }
        }
        return given;
    }
}
