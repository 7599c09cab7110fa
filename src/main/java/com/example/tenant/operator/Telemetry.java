package com.example.tenant.operator;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.Json;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Times;
import com.example.tenant.status.Report;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The metrics. Those about tenants are read from their statuses at each scrape, so a removed tenant's series go. */
final class Telemetry {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Counter reconciles = Counter.builder("tenant.reconcile")
            .description("Passes over a Tenant")
            .register(registry);
    private final Counter errors = Counter.builder("tenant.reconcile.errors")
            .description("Passes in which a part failed")
            .register(registry);
    private final Counter waivers = Counter.builder("tenant.waivers")
            .description("Clusters and volumes deleted under a waiver")
            .register(registry);
    private final Timer duration = Timer.builder("tenant.reconcile.duration")
            .description("The time that one pass takes")
            .serviceLevelObjectives(
                    Duration.ofMillis(10), Duration.ofMillis(100), Duration.ofSeconds(1), Duration.ofSeconds(10))
            .register(registry);
    private final Map<Series, MultiGauge> gauges = new EnumMap<>(Series.class);

    private enum Series {
        TENANTS("Tenants by phase"),
        BACKUP_AGE_SECONDS("The age of a database's last good backup"),
        BACKUP_HEALTHY("1 while a tenant's backups are on time and not failing"),
        WAL_ARCHIVING("1 while a database's WAL is being archived"),
        DELETION_BLOCKED("1 for each tenant whose removal is blocked, with the reason"),
        DRILL_PASSED("1 if a database's last drill passed"),
        DRILL_RESTORE_SECONDS("The time that the restore of a database's last drill took"),
        DRILL_OVERDUE_SECONDS("How long a database's scheduled drill has been due without ending");

        private final String help;

        Series(String help) {
            this.help = help;
        }
    }

    Telemetry() {
        for (Series series : Series.values()) {
            gauges.put(
                    series,
                    MultiGauge.builder("tenant."
                                    + series.name().toLowerCase(Locale.ROOT).replace('_', '.'))
                            .description(series.help)
                            .register(registry));
        }
        new io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics().bindTo(registry);
    }

    void reconciled(Duration took, boolean failed) {
        reconciles.increment();
        duration.record(took);
        if (failed) {
            errors.increment();
        }
    }

    void waived() {
        waivers.increment();
    }

    synchronized String scrape(List<Tenant> tenants, Instant now) {
        Map<Series, List<MultiGauge.Row<?>>> rows = new EnumMap<>(Series.class);
        Sink sink = (series, tags, value) ->
                rows.computeIfAbsent(series, key -> new ArrayList<>()).add(MultiGauge.Row.of(tags, value));
        for (TenantStatus.Phase phase : TenantStatus.Phase.values()) {
            sink.add(
                    Series.TENANTS,
                    Tags.of("phase", Json.as(phase, String.class)),
                    tenants.stream()
                            .filter(tenant ->
                                    requireNonNullElse(TenantStatus.of(tenant).phase(), TenantStatus.Phase.PENDING)
                                            == phase)
                            .count());
        }
        for (Tenant tenant : tenants) {
            TenantStatus status = TenantStatus.of(tenant);
            Tags tags = Tags.of("tenant", tenant.getMetadata().getName());
            status.condition(Aspect.BACKUP.condition())
                    .filter(condition -> condition.holds() || condition.fails())
                    .ifPresent(condition -> sink.add(Series.BACKUP_HEALTHY, tags, condition.holds() ? 1 : 0));
            status.condition(Report.DELETION_BLOCKED)
                    .filter(StatusCondition::holds)
                    .ifPresent(
                            condition -> sink.add(Series.DELETION_BLOCKED, tags.and("reason", condition.reason()), 1));
            Optionals.orEmpty(status.postgres())
                    .forEach(
                            database -> describe(database, tags.and("environment", database.environment()), sink, now));
        }
        gauges.forEach((series, gauge) -> gauge.register(rows.getOrDefault(series, List.of()), true));
        return registry.scrape();
    }

    private interface Sink {
        void add(Series series, Tags tags, long value);
    }

    private static void describe(TenantStatus.DatabaseInfo database, Tags tags, Sink sink, Instant now) {
        ToLongFunction<String> since = time -> Math.max(
                0,
                Duration.between(requireNonNullElse(Times.instant(time), now), now)
                        .toSeconds());
        if (database.lastGoodBackup() != null) {
            sink.add(
                    Series.BACKUP_AGE_SECONDS,
                    tags,
                    since.applyAsLong(database.lastGoodBackup().stoppedAt()));
        }
        if (database.walArchiving() != null) {
            sink.add(Series.WAL_ARCHIVING, tags, database.walArchiving() ? 1 : 0);
        }
        if (database.drillDueAt() != null) {
            sink.add(Series.DRILL_OVERDUE_SECONDS, tags, since.applyAsLong(database.drillDueAt()));
        }
        if (database.lastDrill() != null) {
            sink.add(Series.DRILL_PASSED, tags, database.lastDrill().passed() ? 1 : 0);
            Stream.ofNullable(database.lastDrill().restoreSeconds())
                    .forEach(seconds -> sink.add(Series.DRILL_RESTORE_SECONDS, tags, seconds));
        }
    }
}
