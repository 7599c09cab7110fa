package com.example.tenant.operator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Times;
import com.example.tenant.model.Words;
import com.example.tenant.restore.DrillStage;
import com.example.tenant.restore.Drills;
import com.example.tenant.status.Notice;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Takes a RestoreDrill from the queue through restore and check to its clean-up. */
@ControllerConfiguration(name = "drill", finalizerName = Marks.DRILL_FINALIZER)
final class DrillReconciler implements Reconciler<RestoreDrill>, Cleaner<RestoreDrill> {
    /** No event announces a failed restore pod. */
    private static final Duration POLL = Duration.ofSeconds(3);

    private final Kube kube;
    private final DrillSteps steps;
    private final Trigger<RestoreDrill> trigger;
    private final int limit;

    DrillReconciler(Kube kube, DrillSteps steps, Trigger<RestoreDrill> trigger, int limit) {
        this.kube = kube;
        this.steps = steps;
        this.trigger = trigger;
        this.limit = limit;
    }

    @Override
    public List<EventSource<?, RestoreDrill>> prepareEventSources(EventSourceContext<RestoreDrill> context) {
        return List.of(trigger);
    }

    @Override
    public UpdateControl<RestoreDrill> reconcile(RestoreDrill primary, Context<RestoreDrill> context) {
        RestoreDrill drill = Newest.of(
                primary,
                kube.caches()
                        .get(RestoreDrill.class, null, primary.getMetadata().getName()));
        Instant now = Instant.now();
        RestoreDrill.Phase phase = Drills.phase(drill);
        Optional<Duration> next = phase == RestoreDrill.Phase.QUEUED
                ? admit(drill, now)
                : phase.ended() ? tidy(drill, now) : advance(drill, now);
        UpdateControl<RestoreDrill> control = UpdateControl.noUpdate();
        return next.map(control::rescheduleAfter).orElse(control);
    }

    @Override
    public DeleteControl cleanup(RestoreDrill drill, Context<RestoreDrill> context) {
        return steps.cleanUp(drill)
                ? DeleteControl.defaultDelete()
                : DeleteControl.noFinalizerRemoval().rescheduleAfter(POLL);
    }

    /** One at a time, so that two cannot both take the last place. */
    private synchronized Optional<Duration> admit(RestoreDrill drill, Instant now) {
        if (!Drills.mayStart(drill, kube.caches().all(RestoreDrill.class), limit)) {
            write(
                    drill,
                    new RestoreDrill.Outcome(
                            RestoreDrill.Phase.QUEUED, "waiting for other drills", null, null, null, null, null));
            return Optional.of(POLL.multipliedBy(10));
        }
        write(
                drill,
                new RestoreDrill.Outcome(
                        RestoreDrill.Phase.RESTORING,
                        null,
                        new DrillStage(drill).namespace(),
                        null,
                        Times.stamp(now),
                        null,
                        null));
        return Optional.of(Duration.ZERO);
    }

    private Optional<Duration> advance(RestoreDrill drill, Instant now) {
        RestoreDrill.Outcome status = drill.getStatus();
        Duration timeout = Times.duration(requireNonNullElse(drill.getSpec().timeout(), "1h"));
        RestoreDrill.Outcome next;
        try {
            if (now.isAfter(requireNonNull(Times.instant(status.startedAt())).plus(timeout))) {
                throw new Problem(
                        "TimedOut",
                        "it did not end within " + Times.text(timeout)
                                + (status.message() == null ? "" : " (" + status.message() + ")"));
            }
            next = status.phase() == RestoreDrill.Phase.RESTORING ? steps.restore(drill, now) : steps.check(drill, now);
        } catch (Problem problem) {
            next = status.ended(RestoreDrill.Phase.FAILED, Words.message(problem.getMessage()), now);
        } catch (KubernetesClientException e) {
            next = status.saying(Words.message(Words.cause(e)));
        }
        write(drill, next);
        if (next.phase().ended()) {
            boolean failed = next.phase() == RestoreDrill.Phase.FAILED;
            kube.events()
                    .record(
                            drill,
                            new Notice(
                                    failed,
                                    failed ? "DrillFailed" : "DrillPassed",
                                    requireNonNullElse(next.message(), "")));
        }
        return Optional.of(
                next.phase() == status.phase() && Objects.equals(next.backupID(), status.backupID())
                        ? POLL
                        : Duration.ZERO);
    }

    private Optional<Duration> tidy(RestoreDrill drill, Instant now) {
        RestoreDrill.Outcome status = drill.getStatus();
        if (status.namespace() == null) {
            return Optional.empty();
        }
        Instant keptUntil = requireNonNull(Times.instant(status.finishedAt()))
                .plus(Times.duration(requireNonNullElse(drill.getSpec().keepFor(), "0s")));
        if (now.isBefore(keptUntil)) {
            return Optional.of(Duration.between(now, keptUntil));
        }
        if (!steps.cleanUp(drill)) {
            return Optional.of(POLL);
        }
        write(
                drill,
                new RestoreDrill.Outcome(
                        status.phase(),
                        status.message(),
                        null,
                        status.backupID(),
                        status.startedAt(),
                        status.finishedAt(),
                        status.restoreSeconds()));
        return Optional.empty();
    }

    private void write(RestoreDrill drill, RestoreDrill.Outcome status) {
        if (!status.equals(drill.getStatus())) {
            drill.setStatus(status);
            kube.writer().updateStatus(drill);
        }
    }
}
