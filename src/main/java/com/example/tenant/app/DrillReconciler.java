package com.example.tenant.app;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.drill.DrillLifecycle;
import com.example.tenant.k8s.Caches;
import com.example.tenant.naming.MetadataKeys;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;

/** Runs the lifecycle of each RestoreDrill. */
@ControllerConfiguration(name = "drill", finalizerName = MetadataKeys.DRILL_FINALIZER)
record DrillReconciler(Caches caches, DrillLifecycle lifecycle, ReconcileTrigger<RestoreDrill> trigger)
        implements Reconciler<RestoreDrill>, TriggeredReconciler<RestoreDrill>, Cleaner<RestoreDrill> {
    @Override
    public UpdateControl<RestoreDrill> reconcile(RestoreDrill primary, Context<RestoreDrill> context) {
        return again(lifecycle.run(newest(primary)));
    }

    @Override
    public DeleteControl cleanup(RestoreDrill primary, Context<RestoreDrill> context) {
        lifecycle.deleted(newest(primary));
        return DeleteControl.noFinalizerRemoval().rescheduleAfter(DrillLifecycle.POLL);
    }

    /** Only the newest status says which scratch namespace the drill was given. */
    private RestoreDrill newest(RestoreDrill primary) {
        return Newest.of(primary, caches.get(RestoreDrill.class, primary.name()));
    }
}
