package dev.tidemark.desktop.data;

import static java.util.Objects.requireNonNull;

import dev.tidemark.desktop.model.OpenExport;
import dev.tidemark.desktop.model.Previews;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.desktop.ui.Views;
import dev.tidemark.workbench.data.Question;
import dev.tidemark.workbench.data.Relation;
import dev.tidemark.workbench.data.TableData;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.history.RunRecord;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** What the Data tab asks of the selected export. It asks nothing while it is out of sight. */
public final class DataViewModel {
    private static final Duration AFTER_TYPING = Duration.ofMillis(350);

    enum Mode {
        ROWS,
        VERSIONS,
        SQL,
        SAMPLE
    }

    /** @param example a query to start from; empty while there is no table */
    record Catalog(List<Relation> relations, String example) {}

    private final ObservableValue<@Nullable OpenExport> open;
    private final Previews previews;
    private final TableData data;
    private final Asking asking;
    private final Loader<Catalog> catalog;
    private final Loader<Grid> sample;
    private final BooleanProperty inSight = new SimpleBooleanProperty();
    private final ObjectProperty<Mode> mode = new SimpleObjectProperty<>(Mode.ROWS);
    private final ObjectProperty<@Nullable Relation> relation = new SimpleObjectProperty<>();
    private final StringProperty search = new SimpleStringProperty("");
    private final StringProperty condition = new SimpleStringProperty("");
    private final StringProperty id = new SimpleStringProperty("");
    private final StringProperty sql = new SimpleStringProperty("");

    /** Each export's query, so that a look at another export loses nothing. */
    private final Map<ExportRef, String> queries = new HashMap<>();

    private @Nullable ExportRef ref;
    private String wantedRelation = "";
    private boolean outdated = true;
    private boolean lackedTable;

    public DataViewModel(Workspace workspace) {
        open = workspace.exports().open();
        previews = workspace.previews();
        data = workspace.workbench().operations().tableData();
        asking = new Asking(data, workspace.background());
        catalog = new Loader<>(workspace.background());
        sample = new Loader<>(workspace.background());
        Views.follow(open, this::show);
        workspace.board().whenEnded(run -> {
            if (run.ref().equals(ref) && run.kind() != RunRecord.Kind.VERIFY) {
                outdate();
            }
        });
        inSight.addListener((observable, before, now) -> catchUp());
        mode.addListener((observable, before, now) -> {
            asking.clear();
            askByItself(Duration.ZERO);
            loadSample();
        });
        relation.addListener((observable, before, now) -> {
            // A view has other columns than the table.
            if (before != null
                    && now != null
                    && (before.kind() == Relation.Kind.VIEW || now.kind() == Relation.Kind.VIEW)) {
                condition.set("");
            }
            askByItself(Duration.ZERO);
        });
        search.addListener((observable, before, now) -> askByItself(AFTER_TYPING));
        id.addListener((observable, before, now) -> askByItself(AFTER_TYPING));
        // Half a statement is only a mistake, so SQL waits for Enter.
        condition.addListener((observable, before, now) -> asking.withdraw());
        sql.addListener((observable, before, now) -> asking.withdraw());
        previews.current().value().addListener((observable, before, now) -> loadSample());
    }

    Previews previews() {
        return previews;
    }

    Asking asking() {
        return asking;
    }

    Loader<Catalog> catalog() {
        return catalog;
    }

    Loader<Grid> sample() {
        return sample;
    }

    BooleanProperty inSight() {
        return inSight;
    }

    ObjectProperty<Mode> mode() {
        return mode;
    }

    ObjectProperty<@Nullable Relation> relation() {
        return relation;
    }

    StringProperty search() {
        return search;
    }

    StringProperty condition() {
        return condition;
    }

    StringProperty id() {
        return id;
    }

    StringProperty sql() {
        return sql;
    }

    ExportRef ref() {
        return requireNonNull(ref);
    }

    /** Whether the destination is a service, which bills for queries. */
    boolean isBilled() {
        OpenExport export = open.getValue();
        return export != null && export.outline() != null && export.outline().sharesState();
    }

    /** Shows the rows of a table or view of the selected export. */
    public void showRelation(String name) {
        wantedRelation = name;
        mode.set(Mode.ROWS);
        outdate();
    }

    /** The table or its views have changed. */
    public void outdate() {
        outdated = true;
        catchUp();
    }

    void lookUp(String key) {
        id.set(key);
        mode.set(Mode.VERSIONS);
    }

    /** Runs the question whose cost is on show, and otherwise asks for its cost. */
    void go() {
        if (asking.quote().value().get() != null) {
            asking.accept();
        } else if (catalog.value().get() == null) {
            outdate();
        } else if (!asking.shown().busy().get()) {
            question().ifPresent(question -> asking.ask(ref(), question, Duration.ZERO));
        }
    }

    /** Empty while there is no table, or nothing has been typed. */
    Optional<Question> question() {
        Relation chosen = relation.get();
        if (chosen == null) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch (mode.get()) {
                    case ROWS -> new Question.Rows(chosen, search.get(), condition.get());
                    case VERSIONS -> id.get().isBlank() ? null : new Question.Versions(id.get());
                    case SQL -> sql.get().isBlank() ? null : new Question.Sql(sql.get());
                    case SAMPLE -> null;
                });
    }

    private void askByItself(Duration pause) {
        if (mode.get() != Mode.SQL) {
            question().ifPresentOrElse(question -> asking.ask(ref(), question, pause), asking::clear);
        }
    }

    private void show(@Nullable OpenExport export) {
        ExportRef now = export == null || export.isUnload() ? null : export.ref();
        if (!Objects.equals(now, ref)) {
            if (ref != null) {
                queries.put(ref, sql.get());
            }
            ref = now;
            relation.set(null);
            catalog.show(null);
            asking.clear();
            Stream.of(search, condition, id).forEach(typed -> typed.set(""));
            sql.set(queries.getOrDefault(now, ""));
        }
        outdate();
    }

    private void catchUp() {
        ExportRef wanted = ref;
        if (outdated && inSight.get() && wanted != null) {
            outdated = false;
            catalog.load(
                    () -> {
                        List<Relation> relations = data.relations(wanted);
                        return new Catalog(
                                relations, relations.isEmpty() ? "" : data.example(wanted, relations.get(0)));
                    },
                    this::choose);
        }
    }

    /** Before the first run there is only the sample to show. */
    private void choose(Catalog found) {
        Relation before = relation.get();
        String name = wantedRelation.isEmpty() && before != null ? before.name() : wantedRelation;
        wantedRelation = "";
        relation.set(found.relations().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .or(() -> found.relations().stream().findFirst())
                .orElse(null));
        if (found.relations().isEmpty() != lackedTable) {
            lackedTable = !lackedTable;
            mode.set(lackedTable ? Mode.SAMPLE : Mode.ROWS);
        }
        if (sql.get().isBlank()) {
            sql.set(found.example());
        }
        // Rows that were paid for stay until their user asks again.
        if (!isBilled() || asking.shown().value().get() == null) {
            askByItself(Duration.ZERO);
        }
    }

    private void loadSample() {
        Previews.Previewed previewed = previews.current().value().get();
        if (mode.get() == Mode.SAMPLE && previewed != null) {
            sample.load(() -> Grid.of(previewed.preview()));
        } else {
            sample.show(null);
        }
    }
}
