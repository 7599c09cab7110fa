package com.example.tenant.drill;

import com.example.tenant.api.DrillConfig;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.k8s.Kube;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Starts an archive's scheduled drills. */
@Shell
public record DrillScheduleStep(Kube kube) {
    /** Returns the due time of the unfinished scheduled drill, or of the next one if there is none. */
    public Instant run(
            ReconcileContext context,
            DrillConfig config,
            TenantArchive archive,
            List<RestoreDrill> drills,
            boolean restorable) {
        Instant due = Drills.due(config, archive, drills);
        Optional<RestoreDrill> open = drills.stream()
                .filter(drill -> Drills.hasPurpose(drill, Drills.SCHEDULED)
                        && !Drills.phase(drill).ended())
                .findFirst();
        if (open.isPresent()) {
            return Times.created(open.get());
        }
        if (due.isAfter(context.now())) {
            context.recheckAt(due);
        } else if (restorable) {
            String name = archive.name();
            RestoreDrill.Spec spec = DrillRotation.next(config, archive, drills);
            kube.writer().create(Drills.of(name + "-" + due.getEpochSecond(), context.name(), Drills.SCHEDULED, spec));
        }
        return due;
    }
}
