package com.example.tenant.cli.backup;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.Selectors;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a restore of the fleet finds for one tenant.
 * @param uid the Tenant's, if it exists
 * @param lost the environments whose database vanished, and can be restored
 * @param missing why not, for each environment that should have a database and cannot get it back
 * @param deleted whether the tenant was deleted on purpose, and still has backups
 * @param begun whether a restore of it is under way
 */
record FleetMember(
        String name,
        @Nullable String uid,
        Set<String> lost,
        Map<String, String> missing,
        boolean deleted,
        boolean begun) {
    /** {@code archives} are the tenant's. Empty if its labels do not match, or nothing is left of it. */
    static Optional<FleetMember> of(
            LiveView cluster, @Nullable Tenant existing, List<TenantArchive> archives, LabelSelector selector) {
        Map<String, TenantArchive> newest = new TreeMap<>();
        archives.stream()
                .filter(archive ->
                        archive.getSpec().mayHaveData() && !ArchiveSelection.hasNeverStarted(cluster, archive))
                .sorted(Lineage.OLDEST_FIRST)
                .forEach(archive -> newest.put(archive.environment(), archive));
        List<TenantArchive> usable = newest.values().stream()
                .filter(archive -> !archive.getSpec().erasingOrErased())
                .toList();
        if (existing == null && usable.isEmpty()) {
            return Optional.empty();
        }
        Map<String, String> labels = existing == null
                ? Optionals.orEmpty(RecordedTenant.latest(usable).tenantLabels())
                : existing.getMetadata().getLabels();
        if (!Selectors.match(selector, labels) || (existing != null && existing.isMarkedForDeletion())) {
            return Optional.empty();
        }
        Tenant tenant = existing != null
                ? existing
                : RecordedTenant.of(
                        RecordedTenant.latest(usable),
                        RecordedTenant.latest(usable).tenantSpec());
        if (existing == null && usable.stream().noneMatch(archive -> RecordedTenant.wasInUse(archive, usable))) {
            return Optional.of(new FleetMember(tenant.name(), null, Set.of(), Map.of(), true, false));
        }
        Set<String> lost = new TreeSet<>();
        Map<String, String> missing = new TreeMap<>();

        for (EnvironmentSettings environment : EnvironmentSettings.of(tenant)) {
            if (!environment.hasDatabase() || environment.ephemeral() || runs(cluster, environment)) {
                continue;
            }
            TenantArchive source = newest.get(environment.name());
            Optional<String> obstacle =
                    source == null ? Optional.of(whyNoArchive(environment)) : obstacle(cluster, environment, source);
            obstacle.ifPresentOrElse(
                    cause -> missing.put(environment.name(), cause), () -> lost.add(environment.name()));
        }
        if (existing == null) {
            usable.stream()
                    .filter(archive -> archive.seal() == null && !lost.contains(archive.environment()))
                    .filter(archive ->
                            ArchiveSelection.running(cluster, archive).isEmpty())
                    .forEach(archive -> missing.putIfAbsent(
                            archive.environment(),
                            "the Tenant's last spec does not have it; to get it back, run kubectl tenant restore "
                                    + tenant.name() + " -e " + archive.environment()));
        }
        boolean begun = archives.stream()
                .anyMatch(archive -> ArchiveSelection.hasNeverStarted(cluster, archive)
                        && !RestoreProgress.hasFailed(tenant, archive.getSpec().namespace()));
        return Optional.of(
                new FleetMember(tenant.name(), existing == null ? null : existing.uid(), lost, missing, false, begun));
    }

    private static boolean runs(LiveView cluster, EnvironmentSettings environment) {
        return cluster.find(Cluster.class, environment.namespace(), environment.clusterName())
                .filter(database -> environment.id().tenant().equals(MetadataKeys.owner(database))
                        && ClusterFacts.of(database).everHadPrimary())
                .isPresent();
    }

    private static String whyNoArchive(EnvironmentSettings environment) {
        if (environment.postgres().adopt() != null) {
            return "it was adopted, so its backups may be in a folder of its own; import an export of its archive, or write restoreFrom.folder";
        }
        BackupConfig own = environment.postgres().backup();
        return own != null && own.objectStore() != null
                ? "its Tenant names a store of its own; once the Tenant exists, kubectl tenant archive discover looks there"
                : "it has no archive; run kubectl tenant archive discover --class " + environment.className()
                        + ", or import an export";
    }

    private static Optional<String> obstacle(LiveView cluster, EnvironmentSettings environment, TenantArchive newest) {
        ArchiveSpec spec = newest.getSpec();
        if (spec.erasingOrErased()) {
            return Optional.of("its newest archive, " + newest.name() + ", was erased");
        }
        String ownPath = Json.tree(environment.postgres())
                .at("/backup/objectStore/destinationPath")
                .asText();
        StoreConfig store = spec.objectStore();
        if (MetadataKeys.annotation(newest, MetadataKeys.DISCOVERED) != null
                && store != null
                && !store.destinationPath().startsWith(ownPath)) {
            return Optional.of("its Tenant names the store " + ownPath + ", so " + store.destinationPath()
                    + " may have only an older copy; apply the Tenant and run kubectl tenant archive discover, or use that copy with kubectl tenant restore "
                    + spec.tenant());
        }
        boolean snapshotsUnknown = spec.method() == BackupConfig.Method.VOLUME_SNAPSHOT
                && (spec.seal() == null || spec.seal().snapshots() == null)
                && cluster.in(Backup.class, spec.namespace()).isEmpty();
        return snapshotsUnknown
                ? Optional.of("its base backups are volume snapshots, and the archive " + newest.name()
                        + " does not name them; only an export of a sealed archive does")
                : Optional.empty();
    }
}
