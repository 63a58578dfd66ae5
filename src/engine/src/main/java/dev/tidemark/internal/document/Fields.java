package dev.tidemark.internal.document;

/** A document's fields: a tree of values, or the JSON that a tree is made from when somebody asks for one. */
public sealed interface Fields permits Value.Struct, ScannedFields {
    Value.Struct tree();

    /** A tree in which the path finds what it would in the whole one. It may lack all other fields. */
    Value.Struct around(FieldPath path);
}
