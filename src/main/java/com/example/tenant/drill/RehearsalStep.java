package com.example.tenant.drill;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;

/** Starts a rehearsal. */
@Shell
public record RehearsalStep(Kube kube) {
    public void run(ReconcileContext context, EnvironmentId id, Rehearsal rehearsal) {
        if (kube.caches().get(RestoreDrill.class, rehearsal.name()) == null) {
            RestoreDrill.Spec spec = Drills.spec(rehearsal.archive(), null, rehearsal.targetTime(), null)
                    .withLocation(rehearsal.location());
            kube.writer().create(Drills.of(rehearsal.name(), id.tenant(), Drills.URGENT, spec));
        }
        context.pending(
                ConditionType.DATABASE,
                id.namespace(),
                Reason.REHEARSING,
                "the restore is being rehearsed in the drill " + rehearsal.name());
    }
}
