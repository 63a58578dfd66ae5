package dev.tidemark.desktop.bulk;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.tidemark.desktop.model.Workspace;
import dev.tidemark.desktop.runs.Outcome;
import dev.tidemark.desktop.schedule.TestMessage;
import dev.tidemark.desktop.task.Loader;
import dev.tidemark.workbench.editing.BulkEdits;
import dev.tidemark.workbench.schedules.WebhookAddresses;
import dev.tidemark.workbench.schedules.WebhookAddresses.Address;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** The webhook and the heartbeat address of some exports. Only a field that was changed is written. */
final class AlertsViewModel {
    private final Targets targets;
    private final Workspace workspace;
    private final Map<Address, StringProperty> typed = new EnumMap<>(Address.class);
    private final Loader<Map<Address, List<String>>> saved;
    private final TestMessage test;

    AlertsViewModel(Targets targets, Workspace workspace) {
        this.targets = targets;
        this.workspace = workspace;
        saved = new Loader<>(workspace.background());
        test = new TestMessage(workspace);
        Stream.of(Address.values()).forEach(address -> typed.put(address, new SimpleStringProperty("")));
        load(() -> {});
    }

    StringProperty typed(Address address) {
        return requireNonNull(typed.get(address));
    }

    /** Whether the exports do not agree, so that the empty field stands for all of their values. */
    ObservableValue<Boolean> differs(Address address) {
        return saved.value()
                .map(known -> requireNonNull(known.get(address)).size() > 1)
                .orElse(false);
    }

    ObservableValue<String> error(Address address) {
        return typed(address)
                .map(value -> isChanged(address)
                        ? WebhookAddresses.objection(value.strip()).orElse("")
                        : "");
    }

    BooleanBinding canSave() {
        return Bindings.createBooleanBinding(
                () -> !saved.busy().get()
                        && Stream.of(Address.values())
                                .allMatch(address -> error(address).getValue().isEmpty()),
                saved.busy(),
                typed(Address.WEBHOOK),
                typed(Address.HEARTBEAT));
    }

    ObservableValue<Outcome> outcome() {
        return test.outcome();
    }

    void save(Runnable done) {
        Map<Address, String> changed = Stream.of(Address.values())
                .filter(this::isChanged)
                .collect(Collectors.toMap(
                        address -> address, address -> typed(address).get().strip()));
        workspace
                .exports()
                .change(
                        () -> changed.forEach((address, value) -> workspace
                                .workbench()
                                .webhooks()
                                .save(targets.scopes(), address, value, BulkEdits.Overrides.REPLACED)),
                        () -> load(done),
                        test::fail);
    }

    /** They all have the same addresses by then, or keep their own, so one message tells. */
    void saveAndTest() {
        save(() -> test.send(targets.scopes().get(0)));
    }

    private boolean isChanged(Address address) {
        return saved.value().get() != null
                && !typed(address).get().strip().equals(shown(saved.value().get(), address));
    }

    private void load(Runnable done) {
        saved.load(
                () -> Maps.toMap(
                        List.of(Address.values()),
                        address -> workspace.workbench().webhooks().shown(targets.scopes(), address)),
                known -> {
                    typed.forEach((address, field) -> field.set(shown(known, address)));
                    done.run();
                });
    }

    private static String shown(Map<Address, List<String>> known, Address address) {
        List<String> values = requireNonNull(known.get(address));
        return values.size() == 1 ? values.get(0) : "";
    }
}
