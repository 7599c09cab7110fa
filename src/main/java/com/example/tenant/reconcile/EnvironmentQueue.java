package com.example.tenant.reconcile;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles one Tenant's environments in turn, over as many passes as needed. When its time budget is spent, a pass
 * starts no more environments, so that the status shows progress. A slow environment keeps running in the background.
 * Only that Tenant's passes use the queue, one at a time.
 */
final class EnvironmentQueue {
    /** After an operator restart no environment has a result yet. The stored status is kept this long meanwhile. */
    private static final Duration STATUS_KEPT_FOR = Duration.ofSeconds(15);

    private static final int MAX_NAMED = 3;

    /**
     * The work for one namespace.
     *
     * @param inputs what the steps depend on besides cluster state; a result for different inputs is not reported
     */
    record Work(EnvironmentId id, List<?> inputs, Consumer<ReconcileContext> steps) {
        String namespace() {
            return id.namespace();
        }
    }

    private record Result(List<?> inputs, ReconcileContext.Outcome outcome) {
        boolean isDue(Instant now) {
            return (outcome.nextCheck() != null && !now.isBefore(outcome.nextCheck()))
                    || (outcome.failed() && now.isAfter(outcome.endedAt().plus(Retries.LONGEST)));
        }
    }

    private final EnvironmentWorkers workers;
    private final Duration passTimeBudget;
    private final Runnable wake;
    private final Set<String> due = new LinkedHashSet<>();
    private final Map<String, CompletableFuture<Result>> running = new HashMap<>();
    private final Map<String, Result> results = new HashMap<>();
    private final Set<String> reserved = new HashSet<>();
    private final AtomicBoolean changed = new AtomicBoolean();
    private boolean allDue;
    private boolean idleAtStart;
    private boolean spansPasses;
    private @Nullable Instant keepStatusUntil;

    /** {@code wake} triggers another pass. */
    EnvironmentQueue(EnvironmentWorkers workers, Duration passTimeBudget, Runnable wake) {
        this.workers = workers;
        this.passTimeBudget = passTimeBudget;
        this.wake = wake;
    }

    /** Makes every environment due again. Thread-safe. */
    void invalidate() {
        changed.set(true);
    }

    /** Must be called before the pass reads anything, so that no change is missed. */
    void beginPass(Instant now) {
        boolean fresh = due.isEmpty() && running.isEmpty();
        allDue |= changed.getAndSet(false) || fresh;
        spansPasses = !fresh;
        idleAtStart = running.values().stream().allMatch(CompletableFuture::isDone);
        if (fresh) {
            keepStatusUntil = now.plus(STATUS_KEPT_FOR);
        }
    }

    /** Runs the work that is due and adds all results to the pass. Returns the environments without a result yet. */
    List<EnvironmentId> run(ReconcileContext context, List<Work> all) {
        Map<String, Work> byNamespace = all.stream().collect(Collectors.toMap(Work::namespace, work -> work));
        collect(context);
        all.stream()
                .filter(work -> allDue || needsRunning(work, context.now()))
                .forEach(work -> due.add(work.namespace()));
        allDue = false;
        due.retainAll(byNamespace.keySet());
        long start = System.nanoTime();
        for (String namespace : List.copyOf(due)) {
            if (!running.containsKey(namespace) && !reserved.contains(namespace)) {
                due.remove(namespace);
                start(context, requireNonNull(byNamespace.get(namespace)));
                if (System.nanoTime() - start >= passTimeBudget.toNanos()) {
                    break;
                }
            }
        }
        reserved.clear();
        collect(context);
        results.keySet().retainAll(byNamespace.keySet());
        return report(context, all);
    }

    private boolean needsRunning(Work work, Instant now) {
        return !running.containsKey(work.namespace())
                && resultOf(work).map(last -> last.isDue(now)).orElse(true);
    }

    private Optional<Result> resultOf(Work work) {
        return Optional.ofNullable(results.get(work.namespace()))
                .filter(last -> last.inputs().equals(work.inputs()));
    }

    private void start(ReconcileContext context, Work work) {
        ReconcileContext own = context.forEnvironment();
        Runnable steps = () -> work.steps().accept(own);
        Supplier<Result> task = () -> {
            own.attempt(ConditionType.NAMESPACE, work.namespace(), steps);
            return new Result(work.inputs(), own.outcome());
        };
        running.put(work.namespace(), workers.run(task, wake));
    }

    private void collect(ReconcileContext context) {
        for (String namespace : List.copyOf(running.keySet())) {
            if (requireNonNull(running.get(namespace)).isDone()) {
                Result result = requireNonNull(running.remove(namespace)).join();
                results.put(namespace, result);
                if (result.outcome().stale()) {
                    context.markStale();
                }
            }
        }
    }

    private List<EnvironmentId> report(ReconcileContext context, List<Work> all) {
        List<EnvironmentId> unknown = new ArrayList<>();
        for (Work work : all) {
            String namespace = work.namespace();
            Result result = resultOf(work).orElse(null);
            if (result == null) {
                unknown.add(work.id());

            } else {
                context.addOutcome(result.outcome(), !running.containsKey(namespace) && !due.contains(namespace));
            }
            if (!running.containsKey(namespace) && (result == null || due.contains(namespace))) {
                due.add(namespace);
                context.recheckIn(Duration.ZERO);
            }
        }
        if (!unknown.isEmpty()) {
            reportProgress(context, unknown, all.size());
        }
        return unknown;
    }

    private void reportProgress(ReconcileContext context, List<EnvironmentId> unknown, int count) {
        boolean statusIsCurrent = Objects.equals(
                TenantStatus.of(context.tenant()).observedGeneration(),
                context.tenant().getMetadata().getGeneration());
        if (statusIsCurrent && keepStatusUntil != null && context.now().isBefore(keepStatusUntil)) {
            context.withholdStatus();
            context.recheckAt(keepStatusUntil);
            return;
        }
        keepStatusUntil = null;
        String message = (count - unknown.size()) + " of " + count + " environments are applied; waiting for "
                + unknown.stream()
                        .limit(MAX_NAMED)
                        .map(EnvironmentId::namespace)
                        .collect(Collectors.joining(", "))
                + (unknown.size() > MAX_NAMED ? " and others" : "");
        EnumSet.complementOf(EnumSet.of(ConditionType.GUARD))
                .forEach(type -> context.report().add(Finding.pending(type, Reason.PROGRESSING, message)));
    }

    /**
     * Returns true if no work is running in these namespaces, so that the pass may act on them itself. Otherwise the
     * next pass starts no work there, so that a slow environment cannot delay its own removal for ever.
     */
    boolean reserve(Collection<String> namespaces) {
        boolean free = namespaces.stream().noneMatch(running::containsKey);
        if (!free) {
            reserved.addAll(namespaces);
        }
        return free;
    }

    boolean isRunning(String namespace) {
        return running.containsKey(namespace);
    }

    /** Whether no work is left, and no work from an earlier pass was still running when this pass began. */
    boolean isSettled() {
        return idleAtStart && due.isEmpty() && running.isEmpty();
    }

    /** False if all the work fitted into one pass, so that the queue can be dropped. */
    boolean isWorthKeeping() {
        return spansPasses || !due.isEmpty() || !running.isEmpty();
    }
}
