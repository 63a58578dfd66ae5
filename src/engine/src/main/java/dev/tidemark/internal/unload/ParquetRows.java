package dev.tidemark.internal.unload;

import com.google.common.io.CountingOutputStream;
import dev.tidemark.internal.settings.Unload;
import dev.tidemark.internal.spi.result.ResultField;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/** A Parquet file, of which one row group is in memory at a time. */
final class ParquetRows implements RowWriter {
    /** Parquet would let 10,000 rows pass between two looks at its memory, and a row can have megabytes. */
    private static final int MOST_ROWS_UNMEASURED = 32;

    private final ParquetWriter<@Nullable Object[]> writer;
    private long rows;
    private long size;

    ParquetRows(List<ResultField> fields, Unload.Compression compression, long rowGroupBytes, OutputStream out)
            throws IOException {
        writer = new Builder(new Sink(out), fields)
                .withConf(new PlainParquetConfiguration())
                .withCodecFactory(new ParquetCodecs())
                .withCompressionCodec(
                        switch (compression) {
                            case NONE -> CompressionCodecName.UNCOMPRESSED;
                            case GZIP -> CompressionCodecName.GZIP;
                            case SNAPPY -> CompressionCodecName.SNAPPY;
                            case ZSTD -> CompressionCodecName.ZSTD;
                        })
                .withRowGroupSize(rowGroupBytes)
                .withMinRowCountForPageSizeCheck(1)
                .withMaxRowCountForPageSizeCheck(MOST_ROWS_UNMEASURED)
                .build();
    }

    @Override
    public void write(@Nullable Object[] row) throws IOException {
        writer.write(row);
        if (++rows < MOST_ROWS_UNMEASURED || rows % MOST_ROWS_UNMEASURED == 0) {
            size = writer.getDataSize();
        }
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public void finish() throws IOException {
        writer.close();
    }

    private static final class Builder extends ParquetWriter.Builder<@Nullable Object[], Builder> {
        private final List<ResultField> fields;

        Builder(OutputFile file, List<ResultField> fields) {
            super(file);
            this.fields = fields;
        }

        @Override
        protected Builder self() {
            return this;
        }

        @Override
        protected WriteSupport<@Nullable Object[]> getWriteSupport(ParquetConfiguration unused) {
            return new ParquetValues(fields);
        }

        @Override
        @SuppressWarnings("deprecation") // Abstract, though Parquet calls the other.
        protected WriteSupport<@Nullable Object[]> getWriteSupport(Configuration unused) {
            return new ParquetValues(fields);
        }
    }

    private record Sink(OutputStream out) implements OutputFile {
        @Override
        public PositionOutputStream create(long blockSize) {
            CountingOutputStream counted = new CountingOutputStream(CloseShieldOutputStream.wrap(out));
            return new DelegatingPositionOutputStream(counted) {
                @Override
                public long getPos() {
                    return counted.getCount();
                }
            };
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return create(blockSize);
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
