package dev.tidemark.workbench.members;

import dev.tidemark.api.RunSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a file of many would fill, and what they would cost in US dollars at list prices.
 *
 * @param assumption sentences that say what the monthly cost rests on
 */
public record SetEstimate(Lineup lineup, List<Table> tables, boolean canFollow, String assumption) {
    /**
     * @param table empty if it has none
     * @param documents those that the next run reads
     * @param firstDollars for that run
     * @param monthlyDollars for 30 days after it; zero without a schedule
     * @param problem why it could not be previewed
     */
    public record Table(
            Member member,
            String table,
            long documents,
            double firstDollars,
            double monthlyDollars,
            RunSummary.@Nullable Failure problem) {}

    public double firstDollars() {
        return tables.stream().mapToDouble(Table::firstDollars).sum();
    }

    public double monthlyDollars() {
        return tables.stream().mapToDouble(Table::monthlyDollars).sum();
    }
}
