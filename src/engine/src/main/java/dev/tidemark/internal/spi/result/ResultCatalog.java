package dev.tidemark.internal.spi.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What there is to unload in a project, found by calls that are free. */
public interface ResultCatalog {
    /**
     * @param kind such as TABLE or VIEW
     * @param rows null for a view, and in a dataset with very many tables
     */
    record Table(String name, String kind, @Nullable Long rows) {}

    List<String> datasets();

    /** By name, without Tidemark's own. */
    List<Table> tables(String dataset);

    List<ResultField> columns(String dataset, String table);
}
