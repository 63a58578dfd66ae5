package dev.tidemark.workbench.data;

import java.text.DecimalFormatSymbols;
import java.util.Locale;

/** The kinds of file that rows are saved as. */
public enum SaveFormat {
    /** CSV in which no cell acts as a formula, and none loses digits. */
    SPREADSHEET,
    /** The same with semicolons, for the languages that write 1,5. */
    SPREADSHEET_DECIMAL_COMMA,
    /** Every value as it is, for programs. */
    CSV,
    PARQUET;

    /** The spreadsheet that a user of this locale has. */
    public static SaveFormat usualIn(Locale locale) {
        return DecimalFormatSymbols.getInstance(locale).getDecimalSeparator() == ','
                ? SPREADSHEET_DECIMAL_COMMA
                : SPREADSHEET;
    }

    public String extension() {
        return this == PARQUET ? ".parquet" : ".csv";
    }

    public boolean isForSpreadsheets() {
        return this == SPREADSHEET || this == SPREADSHEET_DECIMAL_COMMA;
    }
}
