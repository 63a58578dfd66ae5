package dev.tidemark.internal.export;

/** Google's list prices for unloads in US dollars, for regions in the United States, as of December 2026. */
public final class Prices {
    public static final double PER_BYTE_BILLED = 6.25 / (1L << 40);
    public static final double PER_BYTE_READ = 1.10 / (1L << 40);
    public static final double PER_BYTE_OF_EGRESS = 0.12 / (1L << 30);

    private Prices() {}
}
