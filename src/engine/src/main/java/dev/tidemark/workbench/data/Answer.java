package dev.tidemark.workbench.data;

import dev.tidemark.workbench.operations.QueryResult;
import org.jspecify.annotations.Nullable;

/** @param total how many rows there are, those not fetched too; null if a query has more and nobody counted them */
public record Answer(
        Question question, QueryResult result, @Nullable Long total) {}
