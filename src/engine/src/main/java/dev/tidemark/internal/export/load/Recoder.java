package dev.tidemark.internal.export.load;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.Remedy;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.export.convert.Conversion;
import dev.tidemark.internal.export.stage.Manifest;
import dev.tidemark.internal.export.stage.RollingFiles;
import dev.tidemark.internal.export.stage.Spill;
import dev.tidemark.internal.export.stage.StagedFile;
import dev.tidemark.internal.export.stage.WorkFolder;
import dev.tidemark.internal.schema.Decoder;
import dev.tidemark.internal.schema.Encoder;
import dev.tidemark.internal.schema.Findings;
import dev.tidemark.internal.schema.Row;
import dev.tidemark.internal.schema.Schema;
import dev.tidemark.internal.support.Words;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.internal.table.Blueprint;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;

/**
 * Encodes under the resolved schema the rows that waited for it. If the sample misled about a column's type, it encodes
 * the other rows again too, from their staged files.
 */
final class Recoder {
    private interface RowFormat {
        void read(InputStream lines, Consumer<Row> sink) throws IOException;
    }

    private record Input(StagedFile file, RowFormat format) {}

    private record Output(List<StagedFile> files, Findings findings) {}

    private final Conversion conversion;
    private final Blueprint blueprint;
    private final WorkFolder folder;
    private final Map<Map.Entry<StagedFile, Schema>, Output> done = new ConcurrentHashMap<>();

    Recoder(Conversion conversion, Blueprint blueprint, WorkFolder folder) {
        this.conversion = conversion;
        this.blueprint = blueprint;
        this.folder = folder;
    }

    /**
     * @param findings those of the manifests; it receives the further misfits
     * @return files that hold every row of the manifests once
     */
    List<StagedFile> filesUnder(Schema schema, List<Manifest> manifests, Findings findings, int threads) {
        List<StagedFile> files = new ArrayList<>();
        List<Input> inputs = new ArrayList<>();
        boolean stillFit = schema.takesRowsOf(blueprint.schema(), findings.big());
        Decoder decoder = new Decoder(blueprint.schema());
        for (Manifest manifest : manifests) {
            if (stillFit) {
                files.addAll(manifest.files());
            } else {
                manifest.files().forEach(file -> inputs.add(new Input(file, decoder::read)));
            }
            manifest.spill().forEach(file -> inputs.add(new Input(file, Spill::read)));
        }
        for (Output output : Workers.map("encoder", threads, inputs, input -> encodeOnce(input, schema))) {
            files.addAll(output.files);
            findings.merge(output.findings);
        }
        return files;
    }

    private Output encodeOnce(Input input, Schema schema) {
        Map.Entry<StagedFile, Schema> key = Map.entry(input.file, schema);
        Output output = done.get(key);
        if (output == null) {
            output = encode(input, schema);
            done.put(key, output);
        }
        return output;
    }

    private Output encode(Input input, Schema schema) {
        Encoder encoder = conversion.finalEncoder(schema, blueprint.cursor());
        try (InputStream in = new GZIPInputStream(folder.store().open(input.file.name()), 1 << 16);
                RollingFiles files = folder.files("rows", input.file.batch())) {
            input.format.read(in, row -> {
                if (Thread.currentThread().isInterrupted()) {
                    throw TidemarkException.stopped();
                }
                files.write(requireNonNull(encoder.encode(row)));
            });
            return new Output(files.finish(), encoder.findings());
        } catch (IOException e) {
            throw CommonCode.STAGING_DAMAGED
                    .unavailable(
                            folder.store().locate(input.file.name()) + " could not be read: "
                                    + Words.sentence(e.getMessage()),
                            "Run the export again; if that fails too, restart it.",
                            e)
                    .offering(Remedy.RESTART);
        }
    }
}
