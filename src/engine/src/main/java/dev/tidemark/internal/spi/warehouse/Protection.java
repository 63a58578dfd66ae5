package dev.tidemark.internal.spi.warehouse;

/** Something on a table that keeps part of it from some of its readers, and that a new table would lack. */
public enum Protection {
    ROW_ACCESS_POLICIES("row access policies"),
    POLICY_TAGS("policy tags");

    private final String words;

    Protection(String words) {
        this.words = words;
    }

    public String words() {
        return words;
    }
}
