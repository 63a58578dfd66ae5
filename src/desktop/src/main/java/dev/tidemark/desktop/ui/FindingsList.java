package dev.tidemark.desktop.ui;

import static dev.tidemark.desktop.text.Texts.text;

import dev.tidemark.api.CheckReport;
import dev.tidemark.api.Remedy;
import dev.tidemark.desktop.task.SettingRemedies;
import java.util.Comparator;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** The lines of a check, each with its remedy. What has to be fixed comes first. */
public final class FindingsList extends VBox {
    private @Nullable Consumer<Remedy> applier;

    public FindingsList() {
        setSpacing(6);
        Views.showWhen(Bindings.isNotEmpty(getChildren()), this);
    }

    public void applyRemediesWith(Consumer<Remedy> action) {
        applier = action;
    }

    public void show(@Nullable CheckReport report, Consumer<String> browser) {
        getChildren().clear();
        if (report != null) {
            report.findings().stream()
                    .sorted(Comparator.comparing(CheckReport.Finding::outcome).reversed())
                    .forEach(finding -> getChildren().add(line(finding, browser)));
        }
    }

    private Banner line(CheckReport.Finding finding, Consumer<String> browser) {
        Tone tone =
                switch (finding.outcome()) {
                    case OK -> Tone.GOOD;
                    case WARNING -> Tone.WARNING;
                    case FAILED -> Tone.BAD;
                };
        Banner notice = new Banner();
        notice.show(
                tone,
                text("check.finding", finding.subject(), finding.detail()),
                finding.remedy(),
                SettingRemedies.addedTo(finding.remedies(), finding.code()));
        if (applier != null) {
            notice.applyRemediesWith(applier);
        }
        notice.getStyleClass().add("finding");
        notice.openLinksWith(browser);
        return notice;
    }
}
