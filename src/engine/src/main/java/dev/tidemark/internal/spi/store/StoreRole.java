package dev.tidemark.internal.spi.store;

/** What a store is used for, which decides the words of its failures and findings. */
public enum StoreRole {
    STAGING("staging"),
    TARGET("uri");

    /** The subject of findings about an unload's target, wherever it is. */
    public static final String TARGET_SUBJECT = "Target";

    private final String setting;

    StoreRole(String setting) {
        this.setting = setting;
    }

    /** The setting that gives the address. */
    public String setting() {
        return setting;
    }

    /** @param place "bucket" or "folder" */
    public String subject(String place) {
        return this == STAGING ? "Staging " + place : TARGET_SUBJECT;
    }
}
