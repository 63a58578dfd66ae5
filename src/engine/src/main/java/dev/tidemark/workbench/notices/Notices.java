package dev.tidemark.workbench.notices;

import dev.tidemark.api.CommonCode;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.TidemarkException;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.secret.Secrets;
import dev.tidemark.internal.settings.Unattended;
import dev.tidemark.internal.support.Backoff;
import dev.tidemark.workbench.editing.ExportRef;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Sends notices and heartbeats. While a {@link Pass} is open, it gathers those that it covers, from whatever thread, so
 * that two hundred members which fail together make one message.
 */
public final class Notices {
    /** A first load must not keep the news of the other members back for hours. */
    private static final Duration LONGEST_PASS = Duration.ofMinutes(10);

    /** Followers have no pass. Those that meet the same outage tell of it within about this time. */
    private static final Duration FOLLOWERS_GATHERED = Duration.ofSeconds(15);

    private final Webhook webhook;
    private final Heartbeats heartbeats;
    private final Backoff backoff;

    /** The oldest first, which is the one that encloses the others. */
    private final List<Pass> passes = new CopyOnWriteArrayList<>();

    public Notices(Secrets secrets, Backoff backoff) {
        this.webhook = new Webhook(secrets, backoff);
        this.heartbeats = new Heartbeats(webhook, InstantSource.system());
        this.backoff = backoff;
    }

    /**
     * For all runs, repairs and verifications of this process.
     *
     * @param undelivered hears of each message that did not arrive
     */
    public Pass pass(Consumer<Warning> undelivered) {
        return open((ref, kind) -> kind != PastRun.Kind.FOLLOW, LONGEST_PASS, undelivered);
    }

    /** For one piece of work, or for several followers. A pass that is open already goes first. */
    public Pass pass(Predicate<ExportRef> exports, PastRun.Kind work, Consumer<Warning> undelivered) {
        return open(
                (ref, kind) -> kind == work && exports.test(ref),
                work == PastRun.Kind.FOLLOW ? backoff.scaled(FOLLOWERS_GATHERED) : LONGEST_PASS,
                undelivered);
    }

    /**
     * Does nothing without a webhook.
     *
     * @param work chooses the pass, of which one must be open
     * @param delivered runs once the webhook has taken the message
     */
    public void post(Unattended settings, PastRun.Kind work, Notice notice, Runnable delivered) {
        Secret address = settings.webhook();
        if (address != null) {
            gather(notice.ref(), work, pass -> pass.add(address, notice, delivered));
        }
    }

    /** For an export that is again as its webhook last heard, before the notice of a change has gone out. */
    public void withdrawHealth(Unattended settings, ExportRef ref) {
        Secret address = settings.webhook();
        if (address != null) {
            passes.forEach(pass -> pass.withdrawHealth(address, ref));
        }
    }

    /** An export that is unwell keeps its heartbeat from being called, also for others that share the address. */
    public void note(Unattended settings, ExportRef ref, boolean well) {
        heartbeats.note(ref, well ? null : settings.heartbeat());
    }

    /** The heartbeat is called when the pass ends. */
    public void pulse(Unattended settings, PastRun.Kind work, ExportRef ref) {
        Secret address = settings.heartbeat();
        if (address != null) {
            gather(ref, work, pass -> pass.addPing(address, work == PastRun.Kind.FOLLOW));
        }
    }

    /** An export that is gone or paused no longer keeps a heartbeat silent. */
    public void forgetAllBut(Predicate<ExportRef> kept) {
        heartbeats.retain(kept);
    }

    /**
     * Sends a test message to the webhook and calls the heartbeat, whichever there are. Throws if one is not reached.
     *
     * @return the keys of those that there are
     */
    public List<String> test(ExportRef ref, Unattended settings) {
        List<String> reached = new ArrayList<>();
        Secret hook = settings.webhook();
        Secret heartbeat = settings.heartbeat();
        if (hook != null) {
            reached.add(tested(
                    "webhook",
                    () -> webhook.post(hook, List.of(Notice.of(ref, Notice.Topic.TEST, "This is only a test.")))));
        }
        if (heartbeat != null) {
            reached.add(tested("heartbeat", () -> webhook.ping(heartbeat)));
        }
        if (reached.isEmpty()) {
            throw CommonCode.INVALID_SETTING.needsFix(
                    ref.name() + " has neither a webhook nor a heartbeat.",
                    "Add \"webhook:\" with its address to the file.");
        }
        return reached;
    }

    private static String tested(String key, Runnable call) {
        try {
            call.run();
            return key;
        } catch (TidemarkException e) {
            throw e.reworded("The " + key + " was not reached. " + e.problem(), e.remedy());
        }
    }

    private Pass open(BiPredicate<ExportRef, PastRun.Kind> covers, Duration longest, Consumer<Warning> undelivered) {
        Pass pass = new Pass(covers, longest, webhook, heartbeats, undelivered, passes::remove);
        passes.add(pass);
        return pass;
    }

    /** @param taker answers false if that pass has ended meanwhile */
    private void gather(ExportRef ref, PastRun.Kind work, Predicate<Pass> taker) {
        for (Pass pass : passes) {
            if (pass.covers(ref, work) && taker.test(pass)) {
                return;
            }
        }
    }
}
