package com.example.tenant.drill;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.restore.ArchiveChoice;
import com.example.tenant.restore.WalFlush;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import java.util.Optional;

/** Starts a rehearsal, once the source's latest commits are in its archive. */
@Shell
public record RehearsalStep(Kube kube, SharedObjects shared, WalFlush flush) {
    public void run(ReconcileContext context, EnvironmentId id, Rehearsal rehearsal) {
        Optional<String> awaited = Optional.empty();
        if (kube.caches().get(RestoreDrill.class, rehearsal.name()) == null) {
            TenantArchive source =
                    ArchiveChoice.readable(id.tenant(), rehearsal.archive(), shared.archives(id.tenant()));
            awaited =
                    flush.awaited(context, source, rehearsal.targetTime(), WalFlush.attempt(source, rehearsal.name()));
            if (awaited.isEmpty()) {
                RestoreDrill.Spec spec = Drills.spec(rehearsal.archive(), null, rehearsal.targetTime(), null)
                        .withLocation(rehearsal.location());
                kube.writer().create(Drills.of(rehearsal.name(), id.tenant(), Drills.URGENT, spec));
            }
        }
        context.pending(
                ConditionType.DATABASE,
                id.namespace(),
                Reason.REHEARSING,
                awaited.orElse("the restore is being rehearsed in the drill " + rehearsal.name()));
    }
}
