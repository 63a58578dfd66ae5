package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import com.google.common.reflect.ClassPath;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tidemark.cli.command.Commands;
import dev.tidemark.cli.command.Surroundings;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.secrets.Keychain;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Loads the classes that runs need, for the launcher to put into its archive. The demo brings in the engine. The
 * services' clients come with checks against a server in this process, which refuses them all. The window's
 * classes, and those that only a server's real answers would reach, are loaded by name.
 */
public final class Rehearsal {
    private static final String HOST = "127.0.0.1";
    private static final List<String> SOURCES = List.of(
            "{type: firestore, project: demo-rehearsal, collection: orders, emulator: 'SERVER'}",
            "{type: elasticsearch, url: 'http://SERVER', index: orders}");
    private static final String REST = """
            cursor: {field: updated}
            staging: gs://rehearsal/staging
            destination: {type: bigquery, table: demo-rehearsal.raw.orders, credentials: none, endpoint: 'http://SERVER'}
            """;
    private static final byte[] REFUSAL =
            "{\"error\": {\"code\": 404, \"errors\": [{\"reason\": \"notFound\"}]}}".getBytes(UTF_8);

    private static final List<String> BY_NAME = List.of(
            "dev.tidemark.",
            "com.google.api.services.bigquery.model.",
            "javafx.",
            "com.sun.javafx.",
            "com.sun.glass.",
            "com.sun.prism.",
            "com.sun.marlin.",
            "com.sun.scenario.",
            "org.kordamp.ikonli.");

    private Rehearsal() {}

    public static void main(String[] arguments) throws IOException {
        // Its server refuses every call, and waiting between the attempts would only hold up the first start.
        Workbench workbench = Workbench.open(System.getenv(), Keychain.system(), Duration.ofMillis(1));
        Surroundings surroundings = Main.surroundings(workbench, false);
        Commands.execute(surroundings, "demo", "--headless");
        useClients(surroundings.workbench().home(), command -> Commands.execute(surroundings, command));
        loadByName();
        System.exit(0);
    }

    /** Initialises none of them, since that would need a display. */
    static List<Class<?>> loadByName() throws IOException {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        List<Class<?>> loaded = new ArrayList<>();
        for (ClassPath.ClassInfo found : ClassPath.from(loader).getAllClasses()) {
            if (BY_NAME.stream().anyMatch(found.getName()::startsWith)) {
                try {
                    loaded.add(Class.forName(found.getName(), false, loader));
                } catch (ClassNotFoundException | LinkageError e) {
                    // It builds on a part of JavaFX that the window does not use.
                }
            }
        }
        return loaded;
    }

    static void useClients(Path folder, Consumer<String[]> commands) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddresses.forString(HOST), 0), 0);
        server.createContext("/", Rehearsal::refuse);
        server.start();
        try {
            String address = HOST + ":" + server.getAddress().getPort();
            Path export = folder.resolve("rehearsal.yaml");
            for (String source : SOURCES) {
                Files.writeString(export, ("source: " + source + "\n" + REST).replace("SERVER", address));
                commands.accept(new String[] {"check", export.toString()});
                commands.accept(new String[] {"run", "--json", export.toString()});
            }
        } finally {
            server.stop(0);
        }
    }

    private static void refuse(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_NOT_FOUND, REFUSAL.length);
            exchange.getResponseBody().write(REFUSAL);
        }
    }
}
