package dev.tidemark.cli.command;

import static java.util.stream.Collectors.partitioningBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.api.CommonCode;
import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.Line.Style;
import dev.tidemark.workbench.Workbench;
import dev.tidemark.workbench.connections.Connection;
import dev.tidemark.workbench.discovery.CursorAdvice;
import dev.tidemark.workbench.discovery.Discovery;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.editing.ExtensionParameters;
import dev.tidemark.workbench.editing.NewExports;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.JsonLines;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Write an export file for each collection or index, or one file for a whole source.")
final class InitCommand implements Runnable {
    private final Invocation session;

    @Parameters(index = "0", arity = "0..1", paramLabel = "CONNECTION", description = "A connection to a source.")
    private @Nullable String from;

    @Parameters(
            index = "1..*",
            paramLabel = "NAME",
            description = "A collection's path, or an index, alias or pattern.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--all",
            description = "Take all that discover lists, except aliases. Dated indices become one pattern.")
    private boolean all;

    @Option(
            names = "--one-file",
            description = "Write one file for all. With --all it takes subcollections and later collections too.")
    private boolean oneFile;

    @Option(names = "--to", paramLabel = "CONNECTION", description = "A connection to a destination.")
    private @Nullable String to;

    @Option(
            names = "--from-extension",
            paramLabel = "FILE",
            description =
                    "Carry over the Firebase extension's .env files, or a folder of them. The connections are then optional.")
    private List<Path> extensions = new ArrayList<>();

    @Option(names = "--project", paramLabel = "ID", description = "The Firebase project, for --from-extension.")
    private @Nullable String project;

    @Option(
            names = "--dataset",
            paramLabel = "NAME",
            description = "The dataset or schema (default: the connection's).")
    private @Nullable String dataset;

    @Option(names = "--mode", paramLabel = "MODE", description = "append (default), merge or replace.")
    private String mode = "append";

    @Option(names = "--cursor", paramLabel = "FIELD", description = "Use this cursor instead of the suggested one.")
    private @Nullable String cursor;

    @Option(names = "--no-cursor", description = "Write the exports without a cursor.")
    private boolean noCursor;

    @Option(
            names = "--staging",
            paramLabel = "PLACE",
            description = "gs://bucket/folder, or a folder (default: in the home).")
    private @Nullable String staging;

    @Option(names = "--folder", paramLabel = "FOLDER", description = "Where to write the files (default: in the home).")
    private @Nullable Path folder;

    InitCommand(Invocation session) {
        this.session = session;
    }

    @Override
    public void run() {
        refuseIf(noCursor && cursor != null, "--cursor cannot be used together with --no-cursor.", "Keep one.");
        if (!extensions.isEmpty()) {
            fromExtensions();
        } else if (from == null || to == null) {
            throw CommonCode.INVALID_OPTION.needsFix(
                    "init needs a source connection, and a destination in --to.",
                    "For example: init shop orders --to dwh");
        } else {
            fromConnection(from, to);
        }
    }

    private void fromExtensions() {
        // A shell expands *.env into many words, of which the flag takes only the first.
        Map<Boolean, List<String>> words = Stream.concat(Stream.ofNullable(from), names.stream())
                .collect(partitioningBy(word -> word.endsWith(".env") || new File(word).isFile()));
        List<String> connections = words.getOrDefault(false, List.of());
        refuseIf(
                all || oneFile || connections.size() > 1 || dataset != null || !mode.equals("append"),
                "The extension's file names the collection, the dataset and the table.",
                "Leave out names, --all, --one-file, --dataset and --mode.");
        List<ExtensionParameters> instances = ExtensionFiles.read(
                Stream.concat(
                                extensions.stream(),
                                words.getOrDefault(true, List.of()).stream().map(Path::of))
                        .toList(),
                session.terminal());
        ExtensionParameters.Additions additions = new ExtensionParameters.Additions(
                project,
                connection(connections.isEmpty() ? null : connections.get(0), ExtensionParameters.SOURCE),
                connection(to, ExtensionParameters.DESTINATION),
                cursor,
                absolute(staging));
        for (ExtensionParameters instance : instances) {
            refuseIf(
                    instance.project(additions).isEmpty(),
                    instance.file() + " does not name the Firebase project.",
                    "Give --project, or a Firestore connection.");
        }
        instances.forEach(instance ->
                print(session.workbench().newExports().replace(instance, additions, folder()), instance.warnings()));
    }

    private @Nullable Connection connection(@Nullable String name, Connection.Type type) {
        Connection connection =
                name == null ? null : session.workbench().connections().find(name);
        refuseIf(
                connection != null && !connection.type().equals(type),
                connection + " is not what the extension used.",
                "Name a " + type.label() + " connection, or none.");
        return connection;
    }

    private Path folder() {
        return folder == null ? session.workbench().exports().folder() : folder;
    }

    private void fromConnection(String from, String to) {
        refuseIf(project != null, "--project goes with --from-extension.", "Set the project in the connection.");
        refuseIf(
                all == !names.isEmpty(),
                "It is not clear what to export.",
                "Name collections or indices, or give --all.");
        refuseIf(
                !ExportOutline.MODES.contains(mode),
                "--mode cannot be " + mode + ".",
                "Write append, merge or replace.");
        Workbench workbench = session.workbench();
        Connection source = workbench.connections().find(from);
        Connection destination = workbench.connections().find(to);
        refuseIf(destination.type().isSource(), destination + " is a source.", "Name a destination in --to.");

        refuseIf(
                oneFile && (noCursor || cursor != null),
                "In one file, each member gets a cursor of its own.",
                "Leave out --cursor and --no-cursor. An override in the file can set one.");
        List<String> entries = entries(source);
        refuseIf(entries.isEmpty(), source + " has nothing to export.", "Check its address and credentials.");
        NewExports.Target target = new NewExports.Target(destination, dataset, mode, absolute(staging));
        if (oneFile || acceptsOneFile(entries.size())) {
            writeOne(source, entries, target);
        } else {
            writeEach(source, entries, target);
        }
    }

    /** A script that was written for a file each must keep getting that, so it is only told of the other way. */
    private boolean acceptsOneFile(int entries) {
        if (!all || noCursor || cursor != null) {
            return false;
        } else if (session.isJson() || !Confirmation.isPossible()) {
            session.terminal()
                    .note(Line.of(
                            "Writing a file for each. With --one-file, one file holds them all, with one schedule."));
            return false;
        }
        return Confirmation.ask(
                session.terminal(),
                "Write one file for the whole source, in place of " + Figures.count(entries, "file") + "?");
    }

    private void writeOne(Connection source, List<String> entries, NewExports.Target target) {
        List<String> patterns = all && source.type().hasChildren() ? List.of("**") : entries;
        NewExports.Created created = session.workbench()
                .newExports()
                .createWhole(source.name(), NewExports.wholeText(source, patterns, List.of(), target, null), folder());
        session.print(
                () -> json(created, null, List.of()).set("entries", JsonLines.value(patterns)),
                () -> List.of(Line.of((created.isNew() ? "Wrote " : "Kept ") + created.file())
                        .and(Style.FAINT, created.isNew() ? " (" + String.join(", ", patterns) + ")" : "")));
    }

    private void writeEach(Connection source, List<String> entries, NewExports.Target target) {
        Workbench workbench = session.workbench();
        List<NewExports.Choice> choices =
                entries.stream().map(entry -> choose(source, entry)).toList();
        List<NewExports.Created> created = workbench.newExports().create(source, choices, target, folder());
        for (int i = 0; i < created.size(); i++) {
            print(created.get(i), Stream.ofNullable(choices.get(i).note()).toList());
        }
    }

    private List<String> entries(Connection source) {
        if (!all) {
            return names.stream().distinct().toList();
        }
        return session.workbench().discovery().whole(source).stream()
                .map(Discovery.Entry::name)
                .toList();
    }

    /** Asks the source in any case, so that a misspelled name is found before a file is written. */
    private NewExports.Choice choose(Connection source, String entry) {
        session.waitingFor("Sampling " + entry);
        CursorAdvice advice = session.workbench().discovery().suggestCursor(source, entry);
        boolean decided = noCursor || cursor != null;
        refuseIf(
                advice.foundNothing() && !all && !decided,
                entry + " has no documents.",
                "Check the name with tidemark discover. To export it before it has any, give --cursor or --no-cursor.");
        return decided
                ? new NewExports.Choice(entry, cursor, advice.expiry())
                : new NewExports.Choice(entry, advice.field(), advice.note(advice.field()));
    }

    private void print(NewExports.Created created, List<String> notes) {
        String export = Exports.nameOf(created.file());
        ExportOutline outline =
                session.workbench().exports().describe(created.ref()).outline();
        String field = outline == null ? null : outline.cursor();
        List<String> warnings = created.isNew() ? notes : List.of();
        session.print(
                () -> json(created, field, warnings),
                () -> List.of(Line.of((created.isNew() ? "Wrote " : "Kept ") + created.file())
                        .and(Style.FAINT, field == null ? " (no cursor)" : " (cursor " + field + ")")));
        warnings.forEach(warning -> session.terminal().warn(export + ": " + warning));
    }

    private static ObjectNode json(NewExports.Created created, @Nullable String cursor, List<String> warnings) {
        return JsonLines.about(Exports.nameOf(created.file()))
                .put("file", created.file().toString())
                .put("source", created.entry())
                .put("created", created.isNew())
                .put("cursor", cursor)
                .set("warnings", JsonLines.value(warnings));
    }

    /** In the file, a relative path would start at the file and not here. */
    private static @Nullable String absolute(@Nullable String place) {
        return place == null || place.contains(":/")
                ? place
                : Path.of(place).toAbsolutePath().normalize().toString();
    }

    private static void refuseIf(boolean wrong, String problem, String remedy) {
        if (wrong) {
            throw CommonCode.INVALID_OPTION.needsFix(problem, remedy);
        }
    }
}
