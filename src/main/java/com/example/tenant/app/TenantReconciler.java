package com.example.tenant.app;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.Unreadable;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.reconcile.EnvironmentQueues;
import com.example.tenant.reconcile.Retries;
import com.example.tenant.reconcile.Telemetry;
import com.example.tenant.reconcile.TenantSteps;
import com.example.tenant.removal.plan.Operations;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.StatusEvents;
import com.example.tenant.status.StatusReport;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a pass over a Tenant, also a terminating one, writes its status, and schedules the next pass. */
@ControllerConfiguration(name = "tenant")
record TenantReconciler(
        Kube kube,
        TenantSteps steps,
        EnvironmentQueues queues,
        ReconcileTrigger<Tenant> trigger,
        Retries retries,
        Telemetry telemetry)
        implements Reconciler<Tenant>, TriggeredReconciler<Tenant> {
    private static final Logger LOG = LoggerFactory.getLogger(TenantReconciler.class);
    /** After this many failed passes in a row, a conflict is reported: cache lag does not explain it. */
    private static final int MAX_UNREPORTED_CONFLICTS = 3;

    @Override
    public UpdateControl<Tenant> reconcile(Tenant named, Context<Tenant> context) {
        String name = named.name();
        try {
            // If the shared cache lacks this Tenant, it triggers another reconcile when the Tenant arrives.
            return again(kube.caches()
                    .findEvenIfUnreadable(Tenant.class, name)
                    .filter(cached -> cached.uid().equals(named.uid()))
                    .flatMap(this::run));
        } catch (KubernetesClientException e) {
            logRetry(name, Messages.cause(e));
            telemetry.reconciled(Duration.ZERO, true);
            return again(Optional.of(retries.afterFailure(name)));
        }
    }

    /** Returns the delay until the next pass. Nothing is done for a Tenant that does not have the finalizer. */
    private Optional<Duration> run(Tenant cached) {
        boolean terminating = cached.isMarkedForDeletion();
        Tenant tenant = terminating ? cached : kube.writer().addFinalizer(cached, MetadataKeys.FINALIZER);
        if (!hasFinalizer(tenant)) {
            return Optional.empty();
        }
        if (Unreadable.isPartial(tenant)) {
            reportUnreadable(tenant);
            return Optional.empty();
        }
        Optional<Duration> delay =
                newest(tenant).filter(TenantReconciler::hasFinalizer).flatMap(this::pass);
        return terminating ? Optional.of(delay.orElse(Retries.LONGEST)) : delay;
    }

    private static boolean hasFinalizer(Tenant tenant) {
        return tenant.hasFinalizer(MetadataKeys.FINALIZER);
    }

    private static void logRetry(String tenant, String cause) {
        LOG.info("Tenant {} will be tried again: {}", tenant, Messages.printable(cause));
    }

    private Optional<Duration> pass(Tenant tenant) {
        long start = System.nanoTime();
        var context = new ReconcileContext(tenant, kube.clock());
        context.attempt(
                () -> {
                    boolean done = queues.withQueues(context, own -> steps.run(context, own));
                    if (done && context.tenant().isMarkedForDeletion() && !context.failed()) {
                        kube.writer().removeFinalizer(context.tenant(), MetadataKeys.FINALIZER);
                    } else if (!context.statusWithheld()
                            && (!context.stale() || retries.failures(context.name()) >= MAX_UNREPORTED_CONFLICTS)) {
                        writeStatus(context);
                    }
                },
                problem -> logRetry(context.name(), problem.getMessage()));
        telemetry.reconciled(Duration.ofNanos(System.nanoTime() - start), context.failed());
        context.recheckAt(context.waits().nextDeadline());
        if (context.failed()) {
            context.recheckIn(retries.afterFailure(context.name()));
        } else {
            retries.reset(context.name());
        }
        return Optional.ofNullable(context.nextCheck())
                .map(time -> Collections.max(List.of(
                        context.failed() ? Retries.FIRST : Duration.ZERO,
                        Collections.min(List.of(Duration.ofDays(1), Duration.between(kube.now(), time))))));
    }

    /**
     * The Tenant is read live past the point of no return, and while it is terminating: a new Tenant of the same name
     * may own the namespaces by then. Empty if it is gone.
     */
    private Optional<Tenant> newest(Tenant cached) {
        boolean committed = Operations.removing(cached).stream().anyMatch(removal -> removal.committedAt() != null);
        if (!committed && !cached.isMarkedForDeletion()) {
            return Optional.of(cached);
        }
        return kube.live()
                .find(Tenant.class, cached.name())
                .filter(live -> live.uid().equals(cached.uid()))
                .map(live -> Newest.of(cached, live));
    }

    /** Only reports the error. Acting on a partly read Tenant is unsafe, so its resources are left unchanged. */
    private void reportUnreadable(Tenant tenant) {
        Problem problem = Unreadable.problem(tenant).orElseThrow();
        LOG.warn("{}", Messages.printable(problem.getMessage()));
        TenantStatus after = StatusReport.halted(tenant, problem, kube.now());
        if (!Unreadable.STATUS.marks(tenant) && !after.equals(tenant.getStatus())) {
            kube.writer().updateStatus(withStatus(tenant, after));
        }
    }

    private void writeStatus(ReconcileContext context) {
        Tenant tenant = context.tenant();
        TenantStatus before = TenantStatus.of(tenant);
        TenantStatus after = context.report().status(tenant, context.now());
        if (!after.equals(before)) {
            kube.writer().updateStatus(withStatus(tenant, after));
            StatusEvents.between(before, after, context.report())
                    .forEach(notice -> kube.events().record(tenant, notice));
        }
    }

    /** Returns a copy, because environments that are still being reconciled read the original. */
    private static Tenant withStatus(Tenant tenant, TenantStatus status) {
        var copy = new Tenant();
        copy.setMetadata(tenant.getMetadata());
        copy.setStatus(status);
        return copy;
    }
}
