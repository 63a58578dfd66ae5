package dev.tidemark.internal.follow;

import static java.util.Objects.requireNonNull;

import dev.tidemark.api.Remedy;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.export.Session;
import dev.tidemark.internal.export.plan.PlanCode;
import dev.tidemark.internal.settings.Units;
import dev.tidemark.internal.spi.warehouse.TableInfo;
import dev.tidemark.internal.table.Baseline;
import dev.tidemark.internal.table.ManagedTable;
import java.util.Locale;

/** What a follower says of its settings and its table as it begins. */
record FollowWarnings(Session session, Baseline found, Route route) {
    /** In dollars a day. A table of 10 GB in mode merge stays below it at the default. */
    private static final double COSTLY = 3;

    void give() {
        ManagedTable table = session.table();
        TableInfo info = requireNonNull(found.table());
        if (!table.export().after().isEmpty()) {
            warn(FollowCode.AFTER_NOT_RUN.warning(
                    "The SQL under after runs after runs and repairs, and not after each flush."));
        }
        if (route.kind() == Route.Kind.CHANGELOG) {
            if (info.streamed() && found.state().following() == null) {
                warn(FollowCode.CHANGELOG_SHARED.warning("Something else has been streaming into " + table.name()
                        + ", such as the Firebase extension. While both run, each change gets a row from each."));
            }
            return;
        }
        FollowCost cost = new FollowCost(session);
        double daily = cost.ofFlushes(route.flush(), info.bytes());
        String bill = "With flush at " + Units.writeDuration(route.flush()) + ", BigQuery bills up to " + dollars(daily)
                + " a day for " + table.name() + " while the source keeps changing. ";
        if (route.kind() == Route.Kind.FLUSHES
                && table.warehouse().writeStreams().isPresent()) {
            warn(PlanCode.COSTLY_FLUSHES.warning(table.name()
                    + " has row access policies or policy tags, which a tail would lack, so every change waits for a flush. "
                    + bill + "A longer flush costs less, and lags more."));
        } else if (daily >= COSTLY && route.flush().compareTo(Route.HOURLY) < 0) {
            String kept = table.export().flush() == null
                    ? "An earlier release followed this table, so it keeps that release's default. "
                    : "";
            warn(PlanCode.COSTLY_FLUSHES.warning(
                    kept + bill + "At 1h that is " + dollars(cost.ofFlushes(Route.HOURLY, info.bytes())) + ", and "
                            + table.layout().viewName(table.name().table())
                            + " is still only seconds behind. The table itself then lags by up to an hour.",
                    Remedy.set("flush", "1h")));
        } else if (daily >= COSTLY) {
            warn(PlanCode.COSTLY_FLUSHES.warning(
                    bill + "Mode append without key does not read the table again for each fold."));
        }
    }

    private void warn(Warning warning) {
        session.events().warn(warning);
    }

    private static String dollars(double amount) {
        return String.format(Locale.ROOT, "$%,.2f", amount);
    }
}
