package dev.tidemark.internal.document;

/** A name that many scanned documents share, so that it is decoded and hashed once. */
public record FieldName(String text, long hash) {
    /** The text is interned, as the encoder's names are, so that looking it up compares no characters. */
    public static FieldName of(String text) {
        return new FieldName(text.intern(), ContentHash.of(text));
    }
}
