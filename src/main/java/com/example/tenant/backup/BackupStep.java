package com.example.tenant.backup;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.LocationRecord;
import com.example.tenant.cnpg.StoreFacts;
import com.example.tenant.k8s.Kube;
import com.example.tenant.settings.BackupSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.Installation;
import com.example.tenant.settings.Schedule;
import com.example.tenant.status.PodDiagnostics;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Shell;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.ScheduledBackup;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reports the health of one database's backups, and takes a backup if none is valid. */
@Shell
public record BackupStep(Kube kube, Installation installation, PodDiagnostics diagnostics) {

    /** Works from the stored schedule when the settings cannot be resolved. */
    public BackupHealth report(
            ReconcileContext context,
            EnvironmentSettings environment,
            @Nullable BackupSettings settings,
            BackupJudge judge,
            boolean paused) {
        String namespace = environment.namespace();
        ScheduledBackup scheduled = kube.caches().get(ScheduledBackup.class, namespace, environment.clusterName());
        Schedule schedule = settings != null
                ? settings.schedule()
                : scheduled == null
                        ? Schedule.dailyFor(namespace)
                        : Schedule.parse(scheduled.getSpec().getSchedule());
        BackupHealth health =
                BackupHealth.of(judge, schedule, installation.timeouts().retry(), paused);
        context.add(
                namespace,
                health.findings().stream()
                        .map(finding -> finding.withMessage(
                                diagnostics.withStoreCause(context, judge.cluster(), finding.message())))
                        .toList());
        context.recheckAt(health.retryNow() ? null : health.recheckAt());
        return health;
    }

    public void take(ArchiveSpec archive, ClusterFacts cluster, String purpose) {
        kube.writer().create(new BackupRequest(archive, cluster, purpose, purpose).toBackup(kube.now()));
    }

    /** Ignores edits from before the LocationRecord, or an operator upgrade would back up every database at once. */
    public Instant locationSince(ReconcileContext context, ArchiveSpec archive) {
        ObjectStore store = archive.objectStore() == null
                ? null
                : kube.caches().get(ObjectStore.class, archive.namespace(), archive.clusterName());
        if (store == null || LocationRecord.on(store).inherited()) {
            return Instant.MIN;
        }
        Instant since = StoreFacts.of(store).unchangedSince();
        return since.equals(Instant.MAX)
                ? context.now().plus(installation.timeouts().retry())
                : since;
    }
}
