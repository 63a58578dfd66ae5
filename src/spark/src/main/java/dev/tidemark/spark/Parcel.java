package dev.tidemark.spark;

import dev.tidemark.api.CommonCode;
import dev.tidemark.internal.document.Value;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Job;
import dev.tidemark.internal.settings.Unattended;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An export's settings on their way to the executors. They travel as the driver read them, so an executor needs neither
 * the file, nor its connections, nor the variables in its addresses. A secret travels as a reference or not at all.
 */
final class Parcel implements Serializable {
    private final byte[] bytes;
    private final Set<String> variables;

    /** Stands in for one of the settings' records, which are not serializable. */
    private record Parts(Class<?> type, List<@Nullable Object> values) implements Serializable {}

    private record Place(String path) implements Serializable {}

    private enum Constant {
        NULL
    }

    private Parcel(byte[] bytes, Set<String> variables) {
        this.bytes = bytes;
        this.variables = variables;
    }

    static Parcel of(Job job) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Packer packer = new Packer(bytes, job.name())) {
            packer.writeObject(job);
            packer.flush();
            return new Parcel(bytes.toByteArray(), packer.variables);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The names of the environment variables that may hold its secrets. */
    Set<String> variables() {
        return variables;
    }

    /** @param sent the folder of the files that Spark delivered, which stand in for those that this machine lacks */
    Job open(Path sent) {
        try (Unpacker unpacker = new Unpacker(new ByteArrayInputStream(bytes), sent)) {
            return (Job) unpacker.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    static Path hereOrIn(Path sent, Path file) {
        Path copy = sent.resolve(String.valueOf(file.getFileName()));
        return !Files.exists(file) && Files.isRegularFile(copy) ? copy : file;
    }

    private static final class Packer extends ObjectOutputStream {
        private final Set<String> variables = new TreeSet<>();
        private final String export;

        Packer(OutputStream out, String export) throws IOException {
            super(out);
            this.export = export;
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object value) throws IOException {
            if (value instanceof Secret secret) {
                admit(secret);
            }
            if (value instanceof Path path) {
                return new Place(path.toString());
            } else if (value instanceof Value.Null) {
                return Constant.NULL;
            } else if (value instanceof Unattended) {
                return partsOf(Unattended.NONE);
            }
            return value instanceof Record record ? partsOf(record) : value;
        }

        private void admit(Secret secret) {
            switch (secret.origin()) {
                case LITERAL ->
                    throw CommonCode.INVALID_SETTING.needsFix(
                            export + " has a password or key in plain text, which Spark would copy into every task.",
                            "Write ${env:NAME} or ${file:PATH} instead, which each executor looks up itself.");
                case ENV -> variables.add(secret.text());
                case KEYCHAIN -> variables.add(Secrets.variableFor(secret.text()));
                case FILE -> {}
            }
        }

        private static Parts partsOf(Record record) throws IOException {
            List<@Nullable Object> values = new ArrayList<>();
            try {
                for (RecordComponent component : record.getClass().getRecordComponents()) {
                    values.add(component.getAccessor().invoke(record));
                }
            } catch (ReflectiveOperationException e) {
                throw new IOException(e);
            }
            return new Parts(record.getClass(), values);
        }
    }

    private static final class Unpacker extends ObjectInputStream {
        private final Path sent;

        Unpacker(InputStream in, Path sent) throws IOException {
            super(in);
            this.sent = sent;
            enableResolveObject(true);
        }

        @Override
        protected Object resolveObject(Object packed) throws IOException {
            if (packed instanceof Place place) {
                return hereOrIn(sent, Path.of(place.path()));
            } else if (packed == Constant.NULL) {
                return Value.NULL;
            }
            Object value = packed instanceof Parts parts ? assemble(parts) : packed;
            return value instanceof Secret secret && secret.origin() == Secret.Origin.FILE
                    ? new Secret(
                            secret.origin(),
                            hereOrIn(sent, Path.of(secret.text())).toString())
                    : value;
        }

        private static Object assemble(Parts parts) throws IOException {
            Class<?>[] types = Stream.of(parts.type().getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new);
            try {
                return parts.type()
                        .getConstructor(types)
                        .newInstance(parts.values().toArray());
            } catch (ReflectiveOperationException e) {
                throw new IOException(e);
            }
        }
    }
}
