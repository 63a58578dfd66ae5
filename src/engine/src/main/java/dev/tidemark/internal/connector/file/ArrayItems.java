package dev.tidemark.internal.connector.file;

import dev.tidemark.internal.document.Document;
import java.io.IOException;
import java.io.InputStream;

/**
 * The items of a JSON array, or of several arrays in a row. It finds only where each item ends, so that an array of any
 * size is read in flat memory, and leaves the item's own syntax to the parser.
 */
final class ArrayItems extends Records {
    private enum Expected {
        ARRAY,
        FIRST_ITEM,
        ITEM,
        COMMA
    }

    private Expected expected = Expected.ARRAY;
    private long breaks;
    private byte previous;
    private long line = 1;
    private long item;

    ArrayItems(InputStream in, SourceFile file) {
        super(in, file);
    }

    @Override
    boolean advance() throws IOException {
        item++;
        for (start = end; start < filled || fill(); start++) {
            byte character = buffer[start];
            line = breaks + 1;
            if (character == '{' && (expected == Expected.FIRST_ITEM || expected == Expected.ITEM)) {
                findEnd();
                expected = Expected.COMMA;
                return true;
            }
            countBreak(character);
            expected = isBlank(character) ? expected : after(character);
        }
        if (expected != Expected.ARRAY) {
            throw cutShort();
        }
        end = filled;
        return false;
    }

    @Override
    long offset() {
        return 0;
    }

    @Override
    long line() {
        return line;
    }

    @Override
    String place() {
        return file.name() + ", line " + line + ", item " + item;
    }

    private Expected after(byte character) {
        if (expected == Expected.ARRAY) {
            if (character != '[') {
                throw bad("there is text after the end of the array.", "Remove it, or move it into the array.");
            }
            return Expected.FIRST_ITEM;
        } else if (character == ']') {
            return Expected.ARRAY;
        } else if (expected != Expected.COMMA) {
            throw bad("this item of the array is not a JSON object.", "Make each record an object.");
        } else if (character != ',') {
            throw bad("a comma is missing before this item.", "Add it.");
        }
        return Expected.ITEM;
    }

    private void findEnd() throws IOException {
        int depth = 0;
        boolean quoted = false;
        boolean escaped = false;
        int length = 0;
        do {
            if (start + length == filled && !fill()) {
                throw cutShort();
            }
            byte character = buffer[start + length++];
            countBreak(character);
            if (quoted) {
                quoted = escaped || character != '"';
                escaped = !escaped && character == '\\';
            } else {
                quoted = character == '"';
                depth += character == '{' ? 1 : character == '}' ? -1 : 0;
            }
        } while (depth > 0 && length <= Document.SIZE_LIMIT);
        end = start + length;
    }

    private void countBreak(byte character) {
        breaks += LineNumbers.isBreak(previous, character) ? 1 : 0;
        previous = character;
    }

    private RuntimeException cutShort() {
        return bad("the file ends before the array does.", "Copy or write it again, or close what is open.");
    }
}
