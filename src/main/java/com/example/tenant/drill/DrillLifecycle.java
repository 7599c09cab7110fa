package com.example.tenant.drill;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreDrillOutcomeBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Audit;
import com.example.tenant.archive.AuditWriter;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Takes a RestoreDrill from the queue through restore and check to its clean-up.
 *
 * @param cleanUp deletes a drill's scratch namespace, and returns whether it has gone
 * @param limit how many drills may run at once
 */
@Shell
public record DrillLifecycle(
        Kube kube, DrillSteps steps, Predicate<RestoreDrill> cleanUp, Consumer<String> wake, int limit) {
    /** A failed restore pod triggers no watch event, so a running drill is polled. */
    public static final Duration POLL = Duration.ofSeconds(3);

    /** Returns when to run again. */
    public Optional<Duration> run(RestoreDrill drill) {
        RestoreDrill.Phase phase = Drills.phase(drill);
        return phase == RestoreDrill.Phase.QUEUED
                ? admit(drill, kube.now())
                : phase.ended() ? cleanUpFinished(drill, kube.now()) : advance(drill, kube.now());
    }

    public void deleted(RestoreDrill drill) {
        recordInAudit(drill);
        if (cleanUp.test(drill)) {
            kube.writer().removeFinalizer(drill, MetadataKeys.DRILL_FINALIZER);
        }
    }

    /** Synchronized, so that two drills cannot both take the last free slot. */
    private synchronized Optional<Duration> admit(RestoreDrill drill, Instant now) {
        List<RestoreDrill> all = kube.caches().all(RestoreDrill.class);
        var status = RestoreDrillOutcomeBuilder.builder();
        if (isWantedByOperation(drill, namespaceFor(drill))
                || !DrillQueue.mayStart(drill, all, limit, this::namespaceFor)) {
            all.stream()
                    .filter(other -> DrillQueue.mustFreeNamespace(other, List.of(drill), this::namespaceFor))
                    .forEach(other -> wake.accept(other.name()));
            status.phase(RestoreDrill.Phase.QUEUED).message("waiting for other drills");
            write(drill, status.build());
            return Optional.of(POLL.multipliedBy(10));
        }
        status.phase(RestoreDrill.Phase.RESTORING).namespace(namespaceFor(drill));
        write(drill, status.startedAt(Times.stamp(now)).build());
        return Optional.of(Duration.ZERO);
    }

    /** With a keyless store, an environment's drills and operations share one namespace, and an operation goes first. */
    private boolean isWantedByOperation(RestoreDrill drill, String namespace) {
        return !namespace.equals(Scratch.nameFor(drill))
                && kube.caches()
                        .each(DatabaseOperation.class)
                        .anyMatch(operation -> !operation.phase().ended()
                                && namespace.equals(operation.getStatus().scratchNamespace()));
    }

    private String namespaceFor(RestoreDrill queued) {
        String own = new DrillObjects(queued).namespace();
        try {
            return kube.caches()
                    .find(TenantArchive.class, queued.getSpec().archive())
                    .flatMap(archive -> Scratch.sharedNamespace(archive.getSpec()))
                    .orElse(own);
        } catch (Problem unreadable) {
            // This drill will fail on the unreadable archive later. It must not block other drills here.
            return own;
        }
    }

    private Optional<Duration> advance(RestoreDrill drill, Instant now) {
        RestoreDrill.Outcome status = drill.getStatus();
        Duration timeout = Times.duration(requireNonNullElse(drill.getSpec().timeout(), "1h"));
        RestoreDrill.Outcome next;
        try {
            if (now.isAfter(requireNonNull(Times.instant(status.startedAt())).plus(timeout))) {
                throw new Problem(
                        Reason.TIMED_OUT,
                        "the drill did not finish within " + Times.text(timeout)
                                + (status.message() == null ? "" : " (" + status.message() + ")"));
            }
            if (DrillQueue.mustFreeNamespace(drill, kube.caches().all(RestoreDrill.class), this::namespaceFor)) {
                throw new Problem(
                        Reason.GAVE_WAY,
                        "the drill was cancelled, because a removal's drill needs the scratch namespace while clients are shut out");
            }
            next = status.phase() == RestoreDrill.Phase.RESTORING ? steps.restore(drill, now) : steps.check(drill, now);
        } catch (Problem problem) {
            next = status.ended(RestoreDrill.Phase.FAILED, Messages.message(problem.getMessage()), now);
        } catch (KubernetesClientException e) {
            next = status.withMessage(Messages.message(Messages.cause(e)));
        }
        write(drill, next);
        if (next.phase() == RestoreDrill.Phase.FAILED) {
            kube.warn(drill, Reason.DRILL_FAILED, requireNonNullElse(next.message(), ""));
        } else if (next.phase() == RestoreDrill.Phase.PASSED) {
            kube.inform(drill, Reason.DRILL_PASSED, requireNonNullElse(next.message(), ""));
        }
        boolean sameStep = next.phase() == status.phase() && Objects.equals(next.backupID(), status.backupID());
        return Optional.of(sameStep ? POLL : Duration.ZERO);
    }

    private Optional<Duration> cleanUpFinished(RestoreDrill drill, Instant now) {
        RestoreDrill.Outcome status = drill.getStatus();
        if (status.namespace() == null) {
            return Optional.empty();
        }
        recordInAudit(drill);
        Instant keptUntil = requireNonNull(Times.instant(status.finishedAt()))
                .plus(Times.duration(requireNonNullElse(drill.getSpec().keepFor(), "0s")));
        if (now.isBefore(keptUntil)
                && !isWantedByOperation(drill, status.namespace())
                && !DrillQueue.mustFreeNamespace(drill, kube.caches().all(RestoreDrill.class), this::namespaceFor)) {
            return Optional.of(Duration.between(now, keptUntil));
        }
        if (!cleanUp.test(drill)) {
            return Optional.of(POLL);
        }
        write(drill, status.withNamespace(null));
        return Optional.empty();
    }

    /** Adds the result to the archive's audit log, because the drill itself can be deleted. */
    private void recordInAudit(RestoreDrill drill) {
        RestoreDrill.Outcome status = drill.getStatus();
        if (!Drills.phase(drill).ended() || status.namespace() == null) {
            return;
        }
        AuditEntry entry = Audit.entry(
                requireNonNull(Times.instant(status.finishedAt())),
                AuditEntry.Action.DRILL,
                drill.name(),
                null,
                Json.word(status.phase()) + (status.backupID() == null ? "" : " from " + status.backupID()) + ": "
                        + status.message());
        try {
            TenantArchive cached =
                    kube.caches().get(TenantArchive.class, drill.getSpec().archive());
            if (cached != null && !Audit.of(cached).contains(entry)) {
                new AuditWriter(kube).note(drill.getSpec().archive(), entry);
            }
        } catch (Problem unreadable) {
            // An unreadable archive must not block the cleanup of the restored copy.
        }
    }

    private void write(RestoreDrill drill, RestoreDrill.Outcome status) {
        if (!status.equals(drill.getStatus())) {
            drill.setStatus(status);
            kube.writer().updateStatus(drill);
        }
    }
}
