package com.example.tenant.operator;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Unreadable;
import com.example.tenant.model.Words;
import com.example.tenant.status.Notice;
import com.example.tenant.status.Report;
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
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a pass over a Tenant, living or terminating, writes its status, and says when to look again. */
@ControllerConfiguration(name = "tenant", finalizerName = Marks.FINALIZER, generationAwareEventProcessing = false)
final class TenantReconciler implements Reconciler<Tenant>, Cleaner<Tenant> {
    private static final Logger LOG = LoggerFactory.getLogger(TenantReconciler.class);
    /** So many conflicts in a row are no longer just a cache that lags. */
    private static final int QUIET_CONFLICTS = 3;

    private final Kube kube;
    private final TenantSteps steps;
    private final Trigger<Tenant> trigger;
    private final Retries retries;
    private final Telemetry telemetry;

    TenantReconciler(Kube kube, TenantSteps steps, Trigger<Tenant> trigger, Retries retries, Telemetry telemetry) {
        this.kube = kube;
        this.steps = steps;
        this.trigger = trigger;
        this.retries = retries;
        this.telemetry = telemetry;
    }

    /** The waiver is an annotation, so the generation alone does not show all that matters. */
    static boolean worthReconciling(Tenant after, Tenant before) {
        Function<Tenant, List<?>> essence = tenant -> Arrays.asList(
                tenant.getMetadata().getUid(),
                tenant.getMetadata().getGeneration(),
                tenant.getMetadata().getAnnotations(),
                tenant.getFinalizers(),
                tenant.isMarkedForDeletion());
        return !essence.apply(after).equals(essence.apply(before));
    }

    @Override
    public List<EventSource<?, Tenant>> prepareEventSources(EventSourceContext<Tenant> context) {
        return List.of(trigger);
    }

    @Override
    public UpdateControl<Tenant> reconcile(Tenant tenant, Context<Tenant> context) {
        UpdateControl<Tenant> control = UpdateControl.noUpdate();
        return run(tenant).next().map(control::rescheduleAfter).orElse(control);
    }

    @Override
    public DeleteControl cleanup(Tenant tenant, Context<Tenant> context) {
        Result result = run(tenant);
        return result.released()
                ? DeleteControl.defaultDelete()
                : DeleteControl.noFinalizerRemoval()
                        .rescheduleAfter(result.next().orElse(Retries.LONGEST));
    }

    private record Result(boolean released, Optional<Duration> next) {}

    private Result run(Tenant primary) {
        if (Unreadable.isPartial(primary)) {
            reportUnreadable(primary);
            return new Result(false, Optional.empty());
        }
        long start = System.nanoTime();
        var pass = new Pass(newest(primary));
        var released = new AtomicBoolean();
        pass.attempt(
                () -> {
                    released.set(!steps.run(pass) && pass.tenant().isMarkedForDeletion() && !pass.failed());
                    if (!released.get() && (!pass.stale() || retries.failures(pass.name()) >= QUIET_CONFLICTS)) {
                        writeStatus(pass);
                    }
                },
                problem -> LOG.info(
                        "Tenant {} will be tried again: {}", pass.name(), Words.printable(problem.getMessage())));
        telemetry.reconciled(Duration.ofNanos(System.nanoTime() - start), pass.failed());
        pass.recheckAt(pass.waits.nextDeadline());
        if (pass.failed()) {
            pass.recheckIn(retries.afterFailure(pass.name()));
        } else {
            retries.reset(pass.name());
        }
        return new Result(
                released.get(),
                Optional.ofNullable(pass.nextCheck())
                        .map(time -> Collections.max(List.of(
                                pass.failed() ? Retries.FIRST : Duration.ZERO,
                                Collections.min(List.of(Duration.ofDays(1), Duration.between(Instant.now(), time)))))));
    }

    /** The SDK's copy can predate the operator's own last write, and past the point of no return only a live one will do. */
    private Tenant newest(Tenant primary) {
        String name = primary.getMetadata().getName();
        Tenant newest = Newest.of(primary, kube.caches().get(Tenant.class, null, name));
        boolean committed = Optionals.orEmpty(TenantStatus.of(newest).removals()).stream()
                .anyMatch(removal -> removal.committedAt() != null);
        return committed ? Newest.of(newest, kube.live().get(Tenant.class, null, name)) : newest;
    }

    /** Nothing may be concluded from a part of a Tenant, so all that it has stays as it is. */
    private void reportUnreadable(Tenant tenant) {
        Problem problem = Unreadable.problem(tenant).orElseThrow();
        LOG.warn("{}", Words.printable(problem.getMessage()));
        TenantStatus after = Report.halted(tenant, problem, Instant.now());
        if (!Unreadable.STATUS.marks(tenant) && !after.equals(tenant.getStatus())) {
            var report = new Tenant();
            report.setMetadata(tenant.getMetadata());
            report.setStatus(after);
            kube.writer().updateStatus(report);
        }
    }

    private void writeStatus(Pass pass) {
        Tenant tenant = pass.tenant();
        TenantStatus before = TenantStatus.of(tenant);
        TenantStatus after = pass.report.status(tenant, pass.now);
        if (!after.equals(before)) {
            tenant.setStatus(after);
            kube.writer().updateStatus(tenant);
            Notice.between(before, after, pass.report)
                    .forEach(notice -> kube.events().record(tenant, notice));
        }
    }
}
