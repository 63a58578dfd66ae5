package dev.tidemark.cli.command;

import dev.tidemark.api.Preview;
import dev.tidemark.cli.output.Line;
import dev.tidemark.cli.output.PreviewView;
import dev.tidemark.workbench.editing.ExportOutline;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.editing.Exports;
import dev.tidemark.workbench.members.MonthlyCost;
import dev.tidemark.workbench.text.Figures;
import dev.tidemark.workbench.text.JsonLines;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "preview", description = "Show what a run would do, and write nothing.")
final class PreviewCommand extends ExportsCommand {
    @Mixin
    private final PlanFlags plan = new PlanFlags();

    private final Queue<Price> members = new ConcurrentLinkedQueue<>();

    /** In US dollars, for the next run and for a month of the schedule. */
    private record Price(long documents, double next, double monthly) {}

    PreviewCommand(Invocation session) {
        super(session);
    }

    @Override
    boolean isSpaced() {
        return true;
    }

    @Override
    int process(ExportRef export) {
        Exports exports = session.workbench().exports();
        String text = exports.read(export);
        session.waitingFor(export.name() + ": planning");
        Preview preview = session.workbench().operations().preview(export, text, plan.options());
        ExportOutline outline = exports.validate(export, text);

        session.print(
                () -> JsonLines.object(preview),
                () -> new PreviewView(preview, outline).lines(session.terminal().width()));
        preview.warningDetails().forEach(warning -> session.terminal().warn(preview.export(), warning));
        if (export.member() != null) {
            double monthly = session.workbench().estimates().monthlyDollars(export, preview);
            members.add(new Price(preview.documents(), preview.cost().dollars(), monthly));
        }
        return 0;
    }

    /** Nobody should have to add up the previews of forty members. */
    @Override
    void sumUp() {
        if (members.size() < 2 || session.isJson()) {
            return;
        }
        double monthly = members.stream().mapToDouble(Price::monthly).sum();
        String total = ": the next run reads "
                + Figures.count(members.stream().mapToLong(Price::documents).sum(), "document") + " for "
                + Figures.dollars(members.stream().mapToDouble(Price::next).sum()) + "."
                + (monthly == 0
                        ? ""
                        : " A month of the schedule costs " + Figures.dollars(monthly) + ". " + MonthlyCost.ASSUMPTION);
        session.terminal().result(Line.EMPTY);
        session.terminal()
                .result(Line.of(Line.Style.STRONG, Figures.count(members.size(), "member"))
                        .and(total)
                        .wrap(session.terminal().width(), 2));
    }
}
