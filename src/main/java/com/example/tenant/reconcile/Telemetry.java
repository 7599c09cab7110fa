package com.example.tenant.reconcile;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.RetentionStatus;
import com.example.tenant.api.Rollout;
import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.api.Verification;
import com.example.tenant.archive.ArchiveVerification;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.StatusReport;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Quantities;
import com.example.tenant.util.Times;
import com.example.tenant.vault.FolderCopy;
import com.example.tenant.vault.VaultHealth;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The metrics. Tenant metrics are read from the statuses at each scrape, so a removed tenant's series disappear. */
public final class Telemetry {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Counter reconciles = counter("tenant.reconcile", "Passes over a Tenant");
    private final Counter errors = counter("tenant.reconcile.errors", "Passes in which a step failed");
    private final Counter waivers = counter("tenant.waivers", "Clusters and volumes deleted under a waiver");
    private final Timer duration = Timer.builder("tenant.reconcile.duration")
            .description("The time that one pass takes")
            .serviceLevelObjectives(
                    Duration.ofMillis(10), Duration.ofMillis(100), Duration.ofSeconds(1), Duration.ofSeconds(10))
            .register(registry);

    private enum Series {
        TENANTS("Tenants by phase"),
        BACKUP_AGE_SECONDS("The age of a database's last good backup"),
        BACKUP_HEALTHY("1 while a tenant's backups are on time and not failing"),
        WAL_ARCHIVING("1 while a database's WAL is being archived"),
        DELETION_BLOCKED("1 for each tenant whose removal is blocked, with the reason"),
        ARCHIVE_DAMAGED("1 while anything is missing from an archive"),
        ARCHIVE_RESTORABLE("1 while an archive's newest backup restores all that was archived"),
        ARCHIVE_READABLE(
                "1 if the last inspection could read an archive's store; absent while inspections are not authoritative"),
        ARCHIVE_BYTES("The size of an archive's base backups and WAL"),
        ARCHIVE_VERIFICATION_FAILED(
                "1 if an archive's last verification failed, 0 if not; absent unless a database's volumes are retained with it"),
        ARCHIVE_RETAINED_BYTES("The capacity of the volumes that are retained with an archive"),
        ARCHIVE_RETENTION_FAILING(
                "1 for each archive whose store still has base backups that its retentionPolicy has expired"),
        ARCHIVE_HELD("1 for each archive that has a hold"),
        ARCHIVE_ERASE_IN_SECONDS(
                "The time until an archive is erased; negative once that is overdue, and absent while it is held"),
        VAULT_CURRENT("1 while an archive's vault can be read, and has a recent copy of all its files"),
        VAULT_LAG_SECONDS("From the workers: the age of the oldest file that may not be in an archive's vault yet"),
        MAINTENANCE_FAILING("1 for each tenant in which a restart, upgrade or move has failed, with the reason"),
        MAINTENANCE_WAITING_SECONDS("How long a change has waited for its window, its turn or a backup"),
        ROLLOUT_DATABASES("A class's databases by their state, while it rolls out"),
        ROLLOUT_HALTED("1 while a class's rollout is halted because a database did not become ready again"),
        VOLUME_USED_PERCENT("How full a volume is, where autoGrow is set"),
        DRILL_PASSED("1 if a database's last drill passed"),
        DRILL_RESTORE_SECONDS("The time that the restore of a database's last drill took"),
        DRILL_OVERDUE_SECONDS("How long a database's scheduled drill has been due and has not finished");

        private final String help;

        Series(String help) {
            this.help = help;
        }
    }

    public Telemetry() {

        new JvmMemoryMetrics().bindTo(registry);
    }

    private Counter counter(String name, String help) {
        return Counter.builder(name).description(help).register(registry);
    }

    public void reconciled(Duration took, boolean failed) {
        reconciles.increment();
        duration.record(took);
        if (failed) {
            errors.increment();
        }
    }

    public void waived() {
        waivers.increment();
    }

    /** Each scrape uses a new registry for the gauges, so that their series take no memory between scrapes. */
    public synchronized String scrape(
            Stream<Tenant> tenants,
            Stream<TenantArchive> archives,
            List<PostgresClass> classes,
            Map<EnvironmentId, Map<String, Double>> volumes,
            Instant now) {
        var gauges = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        Sink sink = sink(gauges);
        Map<TenantStatus.Phase, Long> phases = new EnumMap<>(TenantStatus.Phase.class);
        tenants.forEach(tenant -> {
            phases.merge(
                    requireNonNullElse(TenantStatus.of(tenant).phase(), TenantStatus.Phase.PENDING), 1L, Long::sum);
            describe(tenant, sink, now);
        });
        for (TenantStatus.Phase phase : TenantStatus.Phase.values()) {
            sink.add(Series.TENANTS, Tags.of("phase", Json.word(phase)), phases.getOrDefault(phase, 0L));
        }
        archives.forEach(archive -> describe(archive, sink, now));
        classes.forEach(postgresClass -> describe(postgresClass, sink));
        volumes.forEach((id, shares) -> shares.forEach((volume, share) -> sink.add(
                Series.VOLUME_USED_PERCENT,
                Tags.of("tenant", id.tenant(), "environment", id.environment(), "volume", volume),
                Math.round(share * 100))));

        return registry.scrape() + gauges.scrape();
    }

    /** A worker's metrics. */
    public static String scrape(Stream<FolderCopy> copies) {
        var gauges = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        new JvmMemoryMetrics().bindTo(gauges);
        copies.filter(copy -> copy.task().filter() != null)
                .forEach(copy -> sink(gauges)
                        .add(
                                Series.VAULT_LAG_SECONDS,
                                Tags.of(
                                        "tenant",
                                        copy.task().tenant(),
                                        "archive",
                                        copy.task().archive()),
                                copy.lag().toSeconds()));
        return gauges.scrape();
    }

    private static Sink sink(PrometheusMeterRegistry gauges) {
        return (series, tags, value) -> Gauge.builder("tenant_" + series.name().toLowerCase(Locale.ROOT), () -> value)
                .description(series.help)
                .tags(tags)
                .register(gauges);
    }

    private static void describe(Tenant tenant, Sink sink, Instant now) {
        TenantStatus status = TenantStatus.of(tenant);
        Tags tags = Tags.of("tenant", tenant.name());
        status.condition(ConditionType.BACKUP.condition())
                .filter(condition -> condition.hasStatusTrue() || condition.hasStatusFalse())
                .ifPresent(condition -> sink.add(Series.BACKUP_HEALTHY, tags, condition.hasStatusTrue() ? 1 : 0));
        status.condition(StatusReport.DELETION_BLOCKED)
                .filter(StatusCondition::hasStatusTrue)
                .ifPresent(condition -> sink.add(Series.DELETION_BLOCKED, tags.and("reason", condition.reason()), 1));
        describeMaintenance(status, tags, sink, now);
        Optionals.orEmpty(status.postgres())
                .forEach(database -> describe(database, tags.and("environment", database.environment()), sink, now));
    }

    private interface Sink {
        void add(Series series, Tags tags, long value);
    }

    private static void describe(TenantArchive archive, Sink sink, Instant now) {
        ArchiveSpec spec = archive.getSpec();
        Tags tags = Tags.of("tenant", spec.tenant(), "environment", spec.environment(), "archive", archive.name());
        if (!ArchiveVerification.volumesAwaitingVerification(spec).isEmpty()) {
            boolean failed = ArchiveVerification.of(archive)
                    .filter(found -> found.phase() == Verification.Phase.FAILED)
                    .isPresent();
            sink.add(Series.ARCHIVE_VERIFICATION_FAILED, tags, failed ? 1 : 0);
        }
        spec.retainedVolumes().stream()
                .filter(RetainedVolume::retainedOrReleasing)
                .flatMap(volume -> Stream.ofNullable(volume.size()))
                .map(size -> Quantities.value(size).longValue())
                .reduce(Long::sum)
                .ifPresent(bytes -> sink.add(Series.ARCHIVE_RETAINED_BYTES, tags, bytes));
        Locations.vault(archive)
                .filter(vault -> spec.inspects()
                        && spec.mayHaveData()
                        && Archives.state(archive).reported() != null)
                .ifPresent(vault -> sink.add(
                        Series.VAULT_CURRENT,
                        tags,
                        VaultHealth.ofVault(vault, now).isEmpty() ? 1 : 0));
        if (spec.onHold()) {
            sink.add(Series.ARCHIVE_HELD, tags, 1);
        }
        var expiry = Archives.state(archive).expiry();
        Instant erasure = expiry == null ? null : Times.instant(expiry.erasesAt());
        if (erasure != null) {
            long left = Duration.between(now, erasure).toSeconds();
            sink.add(Series.ARCHIVE_ERASE_IN_SECONDS, tags, left);
        }
        LastInspection inspected = LastInspection.of(archive);
        Inspection last = inspected.last();
        if (last == null || !inspected.authoritative()) {
            return;
        }
        if (last.retentionProblem() != null
                || Locations.views(archive).stream()
                        .anyMatch(
                                view -> Optional.ofNullable(Archives.state(view).retention())
                                        .map(RetentionStatus::problem)
                                        .isPresent())) {
            sink.add(Series.ARCHIVE_RETENTION_FAILING, tags, 1);
        }
        sink.add(Series.ARCHIVE_READABLE, tags, inspected.fault().isEmpty() ? 1 : 0);
        if (last.contents() != null) {
            sink.add(Series.ARCHIVE_DAMAGED, tags, last.contents().problems().isEmpty() ? 0 : 1);
            sink.add(Series.ARCHIVE_RESTORABLE, tags, last.contents().needsBackup() ? 0 : 1);
            sink.add(Series.ARCHIVE_BYTES, tags, last.contents().bytes());
        }
    }

    private static void describe(TenantStatus.DatabaseInfo database, Tags tags, Sink sink, Instant now) {
        if (database.lastGoodBackup() != null) {
            long age = secondsSince(database.lastGoodBackup().stoppedAt(), now);
            sink.add(Series.BACKUP_AGE_SECONDS, tags, Math.max(0, age));
        }
        if (database.walArchiving() != null) {
            sink.add(Series.WAL_ARCHIVING, tags, database.walArchiving() ? 1 : 0);
        }
        if (database.drillDueAt() != null) {
            sink.add(Series.DRILL_OVERDUE_SECONDS, tags, Math.max(0, secondsSince(database.drillDueAt(), now)));
        }
        if (database.lastDrill() != null) {
            sink.add(Series.DRILL_PASSED, tags, database.lastDrill().passed() ? 1 : 0);
            Stream.ofNullable(database.lastDrill().restoreSeconds())
                    .forEach(seconds -> sink.add(Series.DRILL_RESTORE_SECONDS, tags, seconds));
        }
    }

    private static void describeMaintenance(TenantStatus status, Tags tags, Sink sink, Instant now) {
        StatusCondition condition =
                status.condition(ConditionType.MAINTENANCE.condition()).orElse(null);
        if (condition != null && condition.hasStatusFalse()) {
            sink.add(Series.MAINTENANCE_FAILING, tags.and("reason", condition.reason()), 1);
        } else if (condition != null && !condition.hasStatusTrue()) {
            long waited = secondsSince(condition.lastTransitionTime(), now);
            sink.add(Series.MAINTENANCE_WAITING_SECONDS, tags.and("reason", condition.reason()), waited);
        }
    }

    private static long secondsSince(@Nullable String time, Instant now) {
        return Duration.between(requireNonNullElse(Times.instant(time), now), now)
                .toSeconds();
    }

    private static void describe(PostgresClass postgresClass, Sink sink) {
        Rollout.Progress progress = postgresClass.getStatus() == null
                ? null
                : postgresClass.getStatus().rollout();
        Tags tags = Tags.of("class", postgresClass.name());
        sink.add(Series.ROLLOUT_HALTED, tags, progress != null && progress.phase() == Rollout.Phase.HALTED ? 1 : 0);
        if (progress != null && progress.waiting() != null) {
            sink.add(Series.ROLLOUT_DATABASES, tags.and("state", "waiting"), progress.waiting());
            int changing = requireNonNullElse(progress.changing(), 0);
            sink.add(Series.ROLLOUT_DATABASES, tags.and("state", "changing"), changing);
            sink.add(Series.ROLLOUT_DATABASES, tags.and("state", "updated"), requireNonNullElse(progress.updated(), 0));
        }
    }
}
