package dev.tidemark.workbench.notices;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tidemark.api.PastRun;
import dev.tidemark.api.Warning;
import dev.tidemark.internal.secret.Secret;
import dev.tidemark.internal.service.ServiceCode;
import dev.tidemark.internal.support.Workers;
import dev.tidemark.workbench.editing.ExportRef;
import dev.tidemark.workbench.text.Faults;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** Gathers notices, and sends one message to each webhook when it is closed or the first notice has waited long enough. */
public final class Pass implements AutoCloseable {
    private static final int RECEIPT_THREADS = 8;
    private static final Duration WHEN_STOPPED = Duration.ofSeconds(2);

    private static final Executor SENDERS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("tidemark-notices-%d")
            .setDaemon(true)
            .build());

    private record Waiting(Notice notice, Runnable delivered) {}

    private final BiPredicate<ExportRef, PastRun.Kind> covers;
    private final Duration longest;
    private final Webhook webhook;
    private final Heartbeats heartbeats;
    private final Consumer<Warning> undelivered;
    private final Consumer<Pass> closing;

    /** Held while sending, so that closing waits for a message that is under way. */
    private final Object sending = new Object();

    private final ListMultimap<Secret, Waiting> notices = LinkedListMultimap.create();

    /** Whether only followers ask for the call. */
    private final Map<Secret, Boolean> pings = new LinkedHashMap<>();

    private boolean timed;
    private boolean closed;

    Pass(
            BiPredicate<ExportRef, PastRun.Kind> covers,
            Duration longest,
            Webhook webhook,
            Heartbeats heartbeats,
            Consumer<Warning> undelivered,
            Consumer<Pass> closing) {
        this.covers = covers;
        this.longest = longest;
        this.webhook = webhook;
        this.heartbeats = heartbeats;
        this.undelivered = undelivered;
        this.closing = closing;
    }

    boolean covers(ExportRef ref, PastRun.Kind work) {
        return covers.test(ref, work);
    }

    synchronized boolean add(Secret address, Notice notice, Runnable delivered) {
        if (!closed) {
            if (notice.topic().isHealth()) {
                withdrawHealth(address, notice.ref());
            }
            notices.put(address, new Waiting(notice, delivered));
            startTimer();
        }
        return !closed;
    }

    synchronized void withdrawHealth(Secret address, ExportRef ref) {
        notices.get(address)
                .removeIf(earlier -> earlier.notice.ref().equals(ref)
                        && earlier.notice.topic().isHealth());
    }

    synchronized boolean addPing(Secret address, boolean forFollower) {
        if (!closed) {
            pings.merge(address, forFollower, Boolean::logicalAnd);
            startTimer();
        }
        return !closed;
    }

    /** Sends what has been gathered, without waiting for that, and goes on gathering. */
    public synchronized void flush() {
        if (!notices.isEmpty() || !pings.isEmpty()) {
            SENDERS.execute(this::send);
        }
    }

    /** Waits until all has been sent, but only for a moment once the thread is interrupted. */
    @Override
    public void close() {
        closing.accept(this);
        synchronized (this) {
            closed = true;
        }
        CountDownLatch sent = new CountDownLatch(1);
        SENDERS.execute(() -> {
            send();
            sent.countDown();
        });
        try {
            sent.await();
        } catch (InterruptedException e) {
            boolean unused = Uninterruptibles.awaitUninterruptibly(sent, WHEN_STOPPED);
            Thread.currentThread().interrupt();
        }
    }

    private void startTimer() {
        if (!timed) {
            timed = true;
            CompletableFuture.delayedExecutor(longest.toMillis(), TimeUnit.MILLISECONDS, SENDERS)
                    .execute(this::send);
        }
    }

    private void send() {
        synchronized (sending) {
            ListMultimap<Secret, Waiting> due;
            Map<Secret, Boolean> calls;
            synchronized (this) {
                due = ImmutableListMultimap.copyOf(notices);
                calls = Map.copyOf(pings);
                notices.clear();
                pings.clear();
                timed = false;
            }
            Multimaps.asMap(due)
                    .forEach((address, waiting) ->
                            attempt("The webhook was not told.", () -> deliver(address, waiting)));
            calls.forEach((address, forFollowers) ->
                    attempt("The heartbeat was not called.", () -> heartbeats.call(address, forFollowers)));
        }
    }

    private void deliver(Secret address, List<Waiting> waiting) {
        webhook.post(address, Lists.transform(waiting, Waiting::notice));
        Workers.map("notices", RECEIPT_THREADS, waiting, one -> {
            one.delivered.run();
            return true;
        });
    }

    private void attempt(String otherwise, Runnable call) {
        try {
            call.run();
        } catch (RuntimeException e) {
            undelivered.accept(ServiceCode.WEBHOOK_UNDELIVERED.warning(
                    otherwise + " " + Faults.unexpected(e).getMessage()));
        }
    }
}
