package dev.tidemark.testkit.firestore;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The open listeners of a project. While a thread holds this object's monitor, none of them learns of a commit. */
final class Listeners {
    private final Set<Listen> open = ConcurrentHashMap.newKeySet();

    void add(Listen listener) {
        open.add(listener);
    }

    void remove(Listen listener) {
        open.remove(listener);
    }

    int count() {
        return open.size();
    }

    void wake() {
        open.forEach(Listen::wake);
    }

    /** Spares the others a look at the database. */
    void wake(String collectionId) {
        open.stream().filter(listener -> listener.isOn(collectionId)).forEach(Listen::wake);
    }

    synchronized void disturb(Disturbance disturbance, Runnable meanwhile) {
        meanwhile.run();
        open.forEach(listener -> listener.disturb(disturbance));
    }
}
