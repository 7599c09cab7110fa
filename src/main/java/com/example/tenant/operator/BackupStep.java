package com.example.tenant.operator;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DrillConfig;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.deletion.BackupFlaws;
import com.example.tenant.deletion.Retention;
import com.example.tenant.kube.HoldingsReader;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Archives;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.BackupSettings;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Holdings;
import com.example.tenant.model.Installation;
import com.example.tenant.model.LocationRecord;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Schedule;
import com.example.tenant.model.Site;
import com.example.tenant.model.StoreFacts;
import com.example.tenant.model.Times;
import com.example.tenant.postgres.Backups;
import com.example.tenant.restore.Drills;
import com.example.tenant.status.BackupHealth;
import com.example.tenant.status.DatabaseInfos;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.ScheduledBackup;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reports on one environment's backups and drills, starts those that are due, and clears out old ones. */
record BackupStep(Kube kube, Installation installation, Diagnosis diagnosis) {

    /** Works from what is stored, so it still reports when the settings cannot be resolved. */
    void run(Pass pass, EnvironmentSettings environment, @Nullable DatabaseSettings settings, boolean leaving) {
        Site site = environment.site();
        Holdings holdings = HoldingsReader.read(kube.caches(), site.namespace());
        ClusterFacts cluster = holdings.clusters().stream()
                .filter(candidate -> candidate.ref().name().equals(environment.clusterName()))
                .findFirst()
                .orElse(null);
        if (cluster == null) {
            if (environment.hasDatabase() && !environment.ephemeral()) {
                pass.report.add(Finding.pending(Aspect.BACKUP, "NoDatabase", "there is no database to back up yet")
                        .in(site.namespace()));
            }
            return;
        }
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, site.tenant());
        TenantArchive archive = Archives.find(archives, cluster).orElse(null);
        if (archive == null) {
            pass.report.add(DatabaseInfos.of(environment, settings, cluster, holdings, null, null, null, null));
            return;
        }
        ScheduledBackup scheduled =
                kube.caches().get(ScheduledBackup.class, site.namespace(), environment.clusterName());
        Schedule schedule = settings != null && settings.backup() != null
                ? settings.backup().schedule()
                : scheduled == null
                        ? Schedule.dailyFor(site.namespace())
                        : Schedule.parse(scheduled.getSpec().getSchedule());
        BackupHealth health = BackupHealth.of(
                new BackupFlaws(cluster, archive.getSpec(), holdings, locationSince(pass, archive.getSpec()), pass.now),
                schedule,
                installation.patience().retry());
        pass.add(
                site.namespace(),
                health.findings().stream()
                        .map(finding -> finding.saying(diagnosis.ofStore(pass, cluster, finding.message())))
                        .toList());
        pass.recheckAt(health.retryNow() ? null : health.recheckAt());
        List<RestoreDrill> drills =
                kube.caches().of(RestoreDrill.class, archive.getMetadata().getName());
        List<Instant> drillDue = new ArrayList<>();
        BackupSettings backup = settings == null ? null : settings.backup();
        // Also during a removal: one that stays blocked adds Backups and drills with each try.
        // No snapshot expires meanwhile, since a rewind that was rehearsed may need it.
        pass.attempt(Aspect.BACKUP, site.namespace(), () -> {
            Retention.expired(
                            holdings,
                            cluster,
                            archives,
                            backup == null || leaving ? null : backup.retentionPolicy(),
                            pass.now)
                    .forEach(kube.remover()::remove);
            Drills.outdated(drills).forEach(kube.remover()::discard);
        });
        if (settings != null && backup != null && !leaving) {
            pass.attempt(Aspect.BACKUP, site.namespace(), () -> {
                if (health.retryNow()) {
                    kube.writer().create(Backups.once(archive.getSpec(), cluster, "first", "first", Instant.now()));
                }
                if (settings.drill() != null && settings.drill().schedule() != null) {
                    drillDue.add(scheduleDrill(pass, settings.drill(), archive, drills, health.lastGood() != null));
                }
            });
        }
        pass.report.add(DatabaseInfos.of(
                environment,
                settings,
                cluster,
                holdings,
                archive,
                health.lastGood(),
                Drills.last(drills),
                drillDue.isEmpty() ? null : drillDue.get(0)));
    }

    /** Edits from before any record was kept concern only the gate, or an upgrade would back up a whole fleet at once. */
    private Instant locationSince(Pass pass, ArchiveSpec archive) {
        ObjectStore store = archive.objectStore() == null
                ? null
                : kube.caches().get(ObjectStore.class, archive.namespace(), archive.clusterName());
        if (store == null || LocationRecord.on(store).inherited()) {
            return Instant.MIN;
        }
        Instant since = StoreFacts.of(store).unchangedSince();
        return since.equals(Instant.MAX) ? pass.now.plus(installation.patience().retry()) : since;
    }

    /** Returns when the drill that is to end next was or will be due. */
    private Instant scheduleDrill(
            Pass pass, DrillConfig config, TenantArchive archive, List<RestoreDrill> drills, boolean restorable) {
        Instant due = Drills.due(config, archive, drills);
        Optional<RestoreDrill> open = drills.stream()
                .filter(drill -> Drills.SCHEDULED.equals(Marks.annotation(drill, Marks.PURPOSE))
                        && !Drills.phase(drill).ended())
                .findFirst();
        if (open.isPresent()) {
            return Times.created(open.get());
        }
        if (due.isAfter(pass.now)) {
            pass.recheckAt(due);
        } else if (restorable) {
            String name = archive.getMetadata().getName();
            kube.writer()
                    .create(Drills.of(
                            name + "-" + due.getEpochSecond(),
                            pass.name(),
                            Drills.SCHEDULED,
                            Drills.spec(name, null, null, config)));
        }
        return due;
    }
}
