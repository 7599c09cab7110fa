package com.example.tenant.app;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.k8s.Caches;
import com.example.tenant.maintenance.Rollouts;
import com.example.tenant.util.Problem;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.rate.RateLimited;
import java.time.Duration;

/** Advances each class's rollout, and updates its status. */
@ControllerConfiguration(name = "class")
@RateLimited(maxReconciliations = 2, within = 1)
record RolloutReconciler(Caches caches, Rollouts rollouts, ReconcileTrigger<PostgresClass> trigger)
        implements Reconciler<PostgresClass>, TriggeredReconciler<PostgresClass> {
    /** No watch event says that a database is overdue or has left the class, so a rollout is polled. */
    private static final Duration POLL = Duration.ofSeconds(5);

    @Override
    public UpdateControl<PostgresClass> reconcile(PostgresClass named, Context<PostgresClass> context) {
        UpdateControl<PostgresClass> control = UpdateControl.noUpdate();
        try {
            // If the shared cache lacks the class, it triggers another reconcile when the class arrives.
            PostgresClass postgresClass = caches.get(PostgresClass.class, named.name());
            return postgresClass != null && rollouts.advance(postgresClass) ? control.rescheduleAfter(POLL) : control;
        } catch (Problem unreadable) {
            // Each Tenant that uses the class reports that it is unreadable.
            return control;
        }
    }
}
