package dev.tidemark.workbench.operations;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tidemark.api.Preview;
import dev.tidemark.api.RunOptions;
import dev.tidemark.api.RunSummary;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.internal.settings.Export;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.ExportText;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.members.Lineup;
import dev.tidemark.workbench.members.Member;
import dev.tidemark.workbench.members.Members;
import dev.tidemark.workbench.members.MonthlyCost;
import dev.tidemark.workbench.members.SetEstimate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Previews the tables of a file of many, saved or not, and prices them. It writes nothing. */
public final class SetEstimates {
    private static final int THREADS = 8;

    private final Exports exports;
    private final Members members;
    private final Operations operations;

    /** By the text without its schedule. Someone who compares schedules should not pay for a search each time. */
    private final Cache<List<Object>, Lineup> lineups = CacheBuilder.newBuilder()
            .maximumSize(1)
            .expireAfterWrite(Duration.ofMinutes(5))
            .build();

    public SetEstimates(Exports exports, Members members, Operations operations) {
        this.exports = exports;
        this.members = members;
        this.operations = operations;
    }

    /** As if the file held this text. A member that cannot be previewed has a problem, and the others are priced. */
    public SetEstimate of(ExportRef file, String text) {
        boolean canFollow = exports.validate(file, text).canFollow();
        List<Object> key = List.of(
                file, ExportText.of(text, file).with(List.of("schedule"), null).text());
        Lineup lineup = lineups.getIfPresent(key);
        if (lineup == null) {
            lineup = members.look(file, text);
            lineups.put(key, lineup);
        }
        return new SetEstimate(
                lineup,
                Workers.map("estimate", THREADS, lineup.members(), member -> table(member, text)),
                canFollow,
                MonthlyCost.ASSUMPTION);
    }

    /** For 30 days of the schedule of an export that has just been previewed. See {@link MonthlyCost#ASSUMPTION}. */
    public double monthlyDollars(ExportRef ref, Preview preview) {
        return MonthlyCost.of(exports.job(ref).asExport(), preview, Instant.now());
    }

    private SetEstimate.Table table(Member member, String text) {
        String table = "";
        try {
            table = exports.job(member.ref(), text).asExport().destination().table();
            if (!member.isInPass()) {
                return new SetEstimate.Table(member, table, 0, 0, 0, null);
            }
            Preview preview = operations.preview(member.ref(), text, RunOptions.DEFAULT);
            Export export = exports.job(member.ref(), text).asExport();
            return new SetEstimate.Table(
                    member,
                    table,
                    preview.documents(),
                    preview.cost().dollars(),
                    MonthlyCost.of(export, preview, Instant.now()),
                    null);
        } catch (TidemarkException e) {
            if (e.kind() == TidemarkException.Kind.STOPPED) {
                throw e;
            }
            return new SetEstimate.Table(member, table, 0, 0, 0, RunSummary.Failure.of(e));
        }
    }
}
