package com.example.tenant.restore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.model.Archives;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Names;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Site;
import com.example.tenant.model.Times;
import com.example.tenant.postgres.Footing;
import com.example.tenant.postgres.RecoveryParameters;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The archive of each life of a database: made before its Cluster, and kept current while that runs. */
public final class Lives {
    /** One whose time does not exist comes last, so that it is never passed over for an older one. */
    public static final Comparator<TenantArchive> IN_ORDER = Comparator.<TenantArchive, Instant>comparing(archive ->
                    requireNonNullElse(Times.instant(archive.getSpec().createdAt()), Instant.MAX))
            .thenComparing(archive -> archive.getSpec().life());

    private static final DateTimeFormatter COMPACT =
            DateTimeFormatter.ofPattern("uuuuMMdd't'HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final int MAX_DATABASES = 64;

    private Lives() {}

    /** Whether the named archive is this life's, or that of one in its environment that it was restored from. */
    public static boolean isPastOf(TenantArchive life, @Nullable String name, List<TenantArchive> archives) {
        if (life.getMetadata().getName().equals(name)) {
            return true;
        }
        ArchiveSpec.Origin origin = life.getSpec().restoredFrom();
        return origin != null
                && archives.stream()
                        .filter(earlier -> earlier.getMetadata().getName().equals(origin.archive())
                                && earlier.getSpec()
                                        .environment()
                                        .equals(life.getSpec().environment())
                                && IN_ORDER.compare(earlier, life) < 0)
                        .anyMatch(earlier -> isPastOf(earlier, name, archives));
    }

    /** An archive whose Cluster has yet to be made. */
    public static Optional<TenantArchive> unborn(List<TenantArchive> archives, DatabaseSettings settings) {
        return archives.stream()
                .filter(archive -> Site.of(archive.getSpec()).equals(settings.site())
                        && archive.getSpec().clusterName().equals(settings.clusterName())
                        && archive.getSpec().clusterUID() == null
                        && archive.getSpec().seal() == null)
                .max(IN_ORDER);
    }

    /** The archive for a Cluster that is about to be made. One left unborn by an earlier try is used again. */
    public static TenantArchive next(
            Tenant tenant,
            DatabaseSettings settings,
            Footing footing,
            ArchiveSpec.Origin origin,
            List<TenantArchive> archives,
            Instant now) {
        Site site = settings.site();
        TenantArchive unborn = unborn(archives, settings).orElse(null);
        int life = unborn != null
                ? unborn.getSpec().life()
                : 1
                        + archives.stream()
                                .map(TenantArchive::getSpec)
                                .filter(spec -> spec.environment().equals(site.environment()))
                                .mapToInt(ArchiveSpec::life)
                                .max()
                                .orElse(0);
        // The Tenant's UID keeps names apart when archives are imported from another cluster.
        String hash = Names.hash(tenant.getMetadata().getUid(), site.environment(), life);
        ObjectMeta metadata = unborn != null
                ? unborn.getMetadata()
                : new ObjectMetaBuilder()
                        .withName(site.tenant() + "-" + site.environment() + "-" + life + "-" + hash)
                        .withLabels(Marks.of(site.tenant()))
                        .build();
        return Archives.of(
                metadata,
                new ArchiveSpec(
                        site.tenant(),
                        site.environment(),
                        life,
                        unborn != null ? unborn.getSpec().createdAt() : Times.stamp(now),
                        site.namespace(),
                        settings.clusterName(),
                        null,
                        Json.tree(tenant.getSpec()),
                        footing.image().name(),
                        new Sizing.Storage(footing.size(), footing.storageClass()),
                        databases(List.of(footing.first()), settings),
                        requireNonNull(footing.method()),
                        footing.store(),
                        unborn != null
                                ? unborn.getSpec().serverName()
                                : settings.clusterName() + "-" + COMPACT.format(now) + "-" + hash,
                        settings.account(),
                        null,
                        origin.archive() == null && origin.request() == null ? null : origin,
                        null,
                        null,
                        null,
                        independentSnapshots(settings)));
    }

    /** The archive as it should stand for the running Cluster. */
    public static TenantArchive current(
            TenantArchive archive, Tenant tenant, DatabaseSettings settings, Footing footing, Cluster cluster) {
        String running =
                cluster.getStatus() == null ? null : cluster.getStatus().getImage();
        return Archives.edited(archive, spec -> {
            spec.put("clusterUID", cluster.getMetadata().getUid());
            spec.set("tenantSpec", Json.tree(tenant.getSpec()));
            Stream.of(footing.image().name(), running)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(image -> spec.put("imageName", image));
            spec.putPOJO("storage", new Sizing.Storage(footing.size(), footing.storageClass()));
            spec.putPOJO("databases", databases(List.of(footing.first()), settings));
            spec.putPOJO("objectStore", footing.store());
            spec.put("independentSnapshots", independentSnapshots(settings));
            Map<String, Integer> highest = RecoveryParameters.highest(
                    Optionals.orEmpty(archive.getSpec().recoveryParameters()), settings.parameters());
            spec.putPOJO("recoveryParameters", highest.isEmpty() ? null : highest);
            if (Objects.equals(
                    footing.store(), requireNonNull(settings.backup()).store())) {
                spec.putPOJO("serviceAccountTemplate", settings.account());
            }
        });
    }

    private static @Nullable Boolean independentSnapshots(DatabaseSettings settings) {
        return requireNonNull(settings.backup()).snapshots().independent();
    }

    private static List<ArchiveSpec.Held> databases(List<ArchiveSpec.Held> first, DatabaseSettings settings) {
        Map<String, ArchiveSpec.Held> byName = new LinkedHashMap<>();
        Stream.concat(first.stream(), settings.held().stream())
                .forEach(database -> byName.put(database.name(), database));
        return byName.values().stream().limit(MAX_DATABASES).toList();
    }
}
