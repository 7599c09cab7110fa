package com.example.tenant.app;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveUpkeep;
import com.example.tenant.k8s.Kube;
import com.example.tenant.migration.Migration;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reconciles each TenantArchive, whether or not its Tenant still exists. */
@ControllerConfiguration(name = "archive")
record ArchiveReconciler(
        Kube kube,
        Migration migration,
        ArchiveUpkeep upkeep,
        List<Function<TenantArchive, Optional<Instant>>> steps,
        ReconcileTrigger<TenantArchive> trigger,
        Consumer<String> wakeTenant)
        implements Reconciler<TenantArchive>, TriggeredReconciler<TenantArchive> {
    private static final Logger LOG = LoggerFactory.getLogger(ArchiveReconciler.class);

    @Override
    public UpdateControl<TenantArchive> reconcile(TenantArchive named, Context<TenantArchive> context) {
        String name = named.name();
        UpdateControl<TenantArchive> control = UpdateControl.noUpdate();
        try {
            // If the shared cache lacks the archive, it triggers another reconcile when the archive arrives.
            TenantArchive archive = kube.caches().get(TenantArchive.class, name);
            if (archive == null) {
                return control;
            }
            if (upkeep.run(migration.run(archive))) {
                wakeTenant.accept(archive.tenant());
            }
            // The archive is read again for each step, so that the step sees what the previous one wrote.
            steps.stream()
                    .flatMap(step -> kube.caches().reread(TenantArchive.class, archive).flatMap(step).stream())
                    .min(Comparator.naturalOrder())
                    .ifPresent(due -> control.rescheduleAfter(
                            Math.max(0, Duration.between(kube.now(), due).toMillis())));
        } catch (Problem unreadable) {
            LOG.warn("TenantArchive {}: {}", name, Messages.printable(unreadable.getMessage()));
        }
        return control;
    }
}
