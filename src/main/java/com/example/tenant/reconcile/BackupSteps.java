package com.example.tenant.reconcile;

import com.example.tenant.api.Move;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.archive.ArchiveHealth;
import com.example.tenant.backup.BackupHealth;
import com.example.tenant.backup.BackupStep;
import com.example.tenant.cnpg.ArchiveHistory;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.drill.DrillScheduleStep;
import com.example.tenant.drill.Drills;
import com.example.tenant.k8s.Kube;
import com.example.tenant.removal.execute.BackupExpiry;
import com.example.tenant.removal.gate.BackupFlaws;
import com.example.tenant.settings.BackupSettings;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.Installation;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Reason;
import com.example.tenant.vault.VaultHealth;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The steps for one database's backups and drills, in order. The last adds the database's entry to the status. */
public record BackupSteps(
        Kube kube,
        BackupStep backups,

        BackupExpiry expiry,
        DrillScheduleStep drillSchedule,
        Installation.GateTimeouts timeouts) {

    /** Reads the stored objects, so it still reports when the settings cannot be resolved. */
    void run(
            ReconcileContext context,
            EnvironmentSettings environment,
            @Nullable DatabaseSettings settings,
            boolean leaving) {
        String namespace = environment.namespace();
        NamespaceInventory inventory = InventoryReader.read(kube.caches(), namespace);
        ClusterFacts cluster = inventory.clusters().stream()
                .filter(candidate -> candidate.name().equals(environment.clusterName()))
                .findFirst()
                .orElse(null);
        if (cluster == null) {
            if (environment.hasDatabase() && !environment.ephemeral()) {
                context.pending(
                        ConditionType.BACKUP, namespace, Reason.NO_DATABASE, "there is no database to back up yet");
            }
            return;
        }
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, context.name());
        TenantArchive archive = Lineage.archiveOf(archives, cluster).orElse(null);
        DeletionRules.Volumes kept = DeletionRules.resolve(
                        context.tenant().getSpec(),
                        DeletionRules.SavedDeletionRules.on(kube.caches().get(Namespace.class, namespace)))
                .volumes();
        if (archive == null) {
            context.report()
                    .add(DatabaseInfos.of(environment, settings, cluster, inventory, null, null, null, null, kept));
            return;
        }
        BackupSettings backup = settings == null ? null : settings.backup();
        var flaws = new BackupFlaws(
                cluster,
                archive.getSpec(),
                Lineage.current(archives, cluster),
                inventory,
                backups.locationSince(context, archive.getSpec()),
                context.now());
        Move move = archive.getSpec().move();
        BackupHealth health = backups.report(context, environment, backup, flaws, move != null && move.switching());
        ArchiveHealth store = ArchiveHealth.of(
                archive, cluster, inventory.backupsOf(cluster.name()), health.lastGood(), timeouts.storeRetry());
        context.add(namespace, store.findings());
        context.add(namespace, VaultHealth.of(archive, backup == null ? null : backup.vault(), context.now()));
        List<RestoreDrill> drills = kube.caches().of(RestoreDrill.class, archive.name());
        // Expiry also runs during a removal, because a blocked one adds Backups and drills with each attempt.
        // No snapshot expires while a rewind is being prepared.
        boolean keepsAll = leaving || DatabaseOperations.needOldBackupsOf(kube.caches(), archive);
        context.attempt(ConditionType.BACKUP, namespace, () -> {
            expiry.run(context, inventory, cluster, backup == null || keepsAll ? null : backup.retentionPolicy());
            Drills.outdated(drills).forEach(kube.remover()::discard);
        });
        var drillDue = new AtomicReference<@Nullable Instant>();
        // An adopted Cluster gets its schedule once it can be backed up.
        boolean adopting = archive.getSpec().adoption() != null
                && kube.caches().get(ScheduledBackup.class, namespace, cluster.name()) == null;
        boolean changing = DatabaseOperations.active(kube.caches(), context.name(), namespace)
                .filter(operation -> operation.getStatus().stoppedAt() != null)
                .isPresent();
        if (settings != null && backup != null && !leaving && !adopting && !changing) {
            context.attempt(ConditionType.BACKUP, namespace, () -> {
                if (health.retryNow()) {
                    backups.take(archive.getSpec(), cluster, "first");
                } else if (store.repairAt() != null && !context.now().isBefore(store.repairAt())) {
                    backups.take(archive.getSpec(), cluster, ArchiveHealth.REPAIR);
                } else {
                    context.recheckAt(store.repairAt());
                }
                if (settings.drill() != null && settings.drill().schedule() != null) {
                    drillDue.set(
                            drillSchedule.run(context, settings.drill(), archive, drills, health.lastGood() != null));
                }
            });
        }
        var lastDrill = Drills.last(drillsOf(ArchiveHistory.of(environment.name(), archives)));
        TenantStatus.DatabaseInfo info = DatabaseInfos.of(
                environment, settings, cluster, inventory, archive, health.lastGood(), lastDrill, drillDue.get(), kept);
        context.report().add(info);
    }

    private List<RestoreDrill> drillsOf(ArchiveHistory history) {
        return history.archives().stream()
                .flatMap(archive -> kube.caches().of(RestoreDrill.class, archive.name()).stream())
                .toList();
    }
}
