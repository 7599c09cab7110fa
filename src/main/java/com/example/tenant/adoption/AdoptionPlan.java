package com.example.tenant.adoption;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.archive.Archives;
import com.example.tenant.backup.ObjectStores;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.LoginSecrets;
import com.example.tenant.database.Overlays;
import com.example.tenant.database.SpecChange;
import com.example.tenant.k8s.ResourceDiff;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.BackupSettings;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.settings.Stores;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The effects of adopting a running Cluster. The operator applies it, and {@code kubectl tenant adopt} prints it.
 *
 * @param archive the archive to record
 * @param credentials maps each Secret that the archive needs in the operator's namespace to the one to copy it from
 * @param desired the Cluster as it will be written
 * @param restarts why its instances restart, if they do
 * @param obstacles why it cannot be taken over, if it cannot
 */
public record AdoptionPlan(
        TenantArchive archive,
        Map<String, String> credentials,
        Cluster desired,
        List<String> changes,
        List<String> restarts,
        List<String> obstacles) {

    /** Fields that the operator manages, and overwrites in every Cluster that it adopts. */
    private static final List<String> MANAGED_FIELDS = List.of(
            "backup",
            "bootstrap",
            "externalClusters",
            "inheritedMetadata",
            "monitoring.customQueriesSecret",
            "plugins");

    /** Changes to these fields are described separately, or have no effect on a running database. */
    private static final List<String> UNREPORTED_FIELDS = List.of(
            "backup." + RunningCluster.IN_TREE,
            "backup.retentionPolicy",
            "bootstrap",
            "monitoring.customQueriesSecret",
            "plugins");

    /**
     * The inputs of a plan.
     *
     * @param archives the archives of all tenants
     * @param inlineRoles true where CNPG has no DatabaseRole
     */
    public record Inputs(
            Tenant tenant,
            DatabaseSettings settings,
            List<TenantArchive> archives,
            boolean inlineRoles,
            ResourceDiff diff,
            Instant now) {}

    public static AdoptionPlan of(RunningCluster running, Inputs inputs) {
        DatabaseSettings settings = inputs.settings();
        BackupSettings backup = settings.requireBackup();
        Cluster cluster = running.cluster();
        Optional<RunningCluster.Archiver> kept =
                running.archiver().filter(archiver -> canKeepFolder(archiver, backup, inputs.archives()));
        UnaryOperator<String> copyName = name -> Names.adoptedSecretPrefix(settings.namespace())
                + Hashes.of(cluster.getMetadata().getUid(), name);
        TenantArchive archive = archive(running, kept.orElse(null), copyName, inputs);
        ImmutableSettings immutable = ImmutableSettings.forExisting(cluster, archive.getSpec(), settings);
        var environments = EnvironmentSettings.of(inputs.tenant());
        Cluster desired = Overlays.mergeInto(
                Clusters.desiredForExisting(cluster, settings, immutable, archive, environments, inputs.inlineRoles()),
                immutable.overlay());
        List<SpecChange> edits =
                SpecChange.in(inputs.diff().preview(desired, cluster).path("spec"), running.spec());

        List<String> obstacles = new ArrayList<>(AdoptionObstacles.of(running, settings));
        obstacles.addAll(settings.overlay().refused());
        kept.ifPresent(archiver -> obstacles.addAll(AdoptionObstacles.ofFolder(archiver, backup)));
        // A Cluster that was re-created from this tenant's own follows the Tenant, so differences are no obstacle.
        if (!settings.id().tenant().equals(MetadataKeys.owner(cluster))) {
            obstacles.addAll(overwritten(edits, immutable, cluster, settings));
        }
        List<SpecChange> told =
                edits.stream().filter(edit -> !edit.isUnder(UNREPORTED_FIELDS)).toList();
        Optional<String> ofSidecar = sidecarChange(running, archive.getSpec(), settings);
        List<SpecChange> restarting =
                told.stream().filter(edit -> edit.restarts(running.spec())).toList();
        // Changes under spec.postgresql are excluded: they restart PostgreSQL without replacing the pod.
        boolean replacesPods =
                ofSidecar.isPresent() || restarting.stream().anyMatch(edit -> !edit.isUnder(List.of("postgresql")));
        ObjectNode recorded = Json.tree(archive.getSpec());
        recorded.withObjectProperty("adoption").put("restarts", replacesPods);
        TenantArchive toRecord = Archives.withSpec(archive, Json.as(recorded, ArchiveSpec.class));
        Map<String, String> credentials = kept.stream()
                .flatMap(archiver -> Stores.secretKeys(archiver.config()).keySet().stream())
                .collect(Collectors.toMap(copyName, name -> name));
        List<String> changes = backups(running, archive.getSpec(), settings);
        told.forEach(edit -> changes.add("its spec." + edit.text()));
        newPasswords(cluster, settings, immutable.first()).forEach(changes::add);
        List<String> restarts = new ArrayList<>(ofSidecar.stream().toList());
        restarting.forEach(edit -> restarts.add("spec." + edit.path() + " changes"));
        return new AdoptionPlan(toRecord, credentials, desired, changes, restarts, obstacles);
    }

    /** A Cluster that was re-created over older volumes must not keep its folder: it would overwrite archived WAL. */
    private static boolean canKeepFolder(
            RunningCluster.Archiver archiver, BackupSettings backup, List<TenantArchive> archives) {
        return Stream.concat(
                        Stream.ofNullable(backup.store()).map(StoreLocation::of),
                        archives.stream()
                                .map(TenantArchive::getSpec)
                                .flatMap(spec -> spec.keepsAdoptedFolder()
                                        ? StoreLocation.folderOf(spec).stream()
                                        : Stream.ofNullable(spec.objectStore()).map(StoreLocation::of)))
                .noneMatch(archiver.folder()::overlaps);
    }

    private static TenantArchive archive(
            RunningCluster running,
            RunningCluster.@Nullable Archiver kept,
            UnaryOperator<String> copyName,
            Inputs inputs) {
        DatabaseSettings settings = inputs.settings();
        Cluster cluster = running.cluster();
        List<TenantArchive> own = inputs.archives().stream()
                .filter(other -> other.tenant().equals(settings.id().tenant()))
                .toList();
        TenantArchive next = ArchiveSpecs.next(
                inputs.tenant(),
                settings,
                ImmutableSettings.forNew(settings),
                ArchiveSpec.Origin.EMPTY_START,
                own,
                inputs.now());
        Optional<JsonNode> sidecar =
                running.archiver().filter(archiver -> archiver.store() != null).map(RunningCluster.Archiver::sidecar);
        var adoption = new ArchiveSpec.Adoption(
                Times.stamp(inputs.now()),
                kept != null,
                null,
                sidecar.isEmpty() ? null : Json.as(Json.tree(sidecar.get().get("resources")), Sizing.Resources.class),
                sidecar.isEmpty() ? null : ObjectStores.digest(settings.sidecar()));
        ArchiveSpec spec = next.getSpec().withAdoption(adoption);
        if (kept != null) {
            // Backdate the archive to cover the earlier backups, unless that could sort it before another archive.
            boolean first = own.stream()
                    .noneMatch(other -> other.environment().equals(settings.id().environment()));
            spec = spec.withServerName(kept.serverName())
                    .withCreatedAt(first ? cluster.getMetadata().getCreationTimestamp() : spec.createdAt())
                    .withExpireWAL(null)
                    .withObjectStore(Stores.renameSecrets(kept.config(), copyName));
        }
        ImmutableSettings immutable = ImmutableSettings.forExisting(cluster, spec, settings);
        return ArchiveSpecs.current(
                Archives.withSpec(next, spec), inputs.tenant(), settings, immutable, cluster, inputs.now());
    }

    /** Lists the Cluster's settings that adoption would change. A default must not undo what someone chose for it. */
    private static List<String> overwritten(
            List<SpecChange> edits, ImmutableSettings immutable, Cluster cluster, DatabaseSettings settings) {
        List<String> differences = new ArrayList<>();
        edits.stream()
                .filter(edit -> !edit.from().isMissingNode() && !edit.isUnder(MANAGED_FIELDS))
                .forEach(edit -> differences.add(edit.text()));
        immutable.unapplied().forEach(unapplied -> differences.add(unapplied.what()));
        if (ClusterFacts.of(cluster).hibernated() != settings.hibernated()) {
            differences.add("hibernated differs");
        }
        return differences.isEmpty()
                ? List.of()
                : List.of("the Tenant and its class differ from the Cluster: " + String.join(", ", differences)
                        + ". Adopt it as it is, with the Tenant that kubectl tenant adopt "
                        + settings.namespace() + " prints, and change it afterwards");
    }

    private static Stream<String> newPasswords(Cluster cluster, DatabaseSettings settings, ArchiveSpec.Held first) {
        Set<String> kept =
                LoginSecrets.suppliedForAdopted(cluster, settings, first).keySet();
        return LoginSecrets.roles(settings, first).stream()
                .filter(role -> MetadataKeys.owner(cluster) == null && !kept.contains(role))
                .map(role -> "the role " + role + " gets a new password, since it has no passwordSecret");
    }

    private static List<String> backups(RunningCluster running, ArchiveSpec archive, DatabaseSettings settings) {
        BackupSettings backup = settings.requireBackup();
        RunningCluster.Archiver before = running.archiver().orElse(null);
        List<String> changes = new ArrayList<>();
        if (before != null && archive.keepsAdoptedFolder()) {
            changes.add("its backups continue in " + before.folder().url()
                    + (before.store() == null ? ", through the Barman Cloud plugin" : "")
                    + ", and the earlier ones stay restorable"
                    + (archive.method() == BackupConfig.Method.PLUGIN ? "" : " through restoreFrom.folder"));
            Stores.secretKeys(before.config())
                    .keySet()
                    .forEach(secret -> changes.add("the keys in the Secret " + secret
                            + " are copied to the operator's namespace; rotate them there"));
            if (!Objects.equals(before.retentionPolicy(), backup.ownRetentionPolicy())) {
                changes.add("backups are kept for " + requireNonNullElse(backup.ownRetentionPolicy(), "ever") + " (was "
                        + requireNonNullElse(before.retentionPolicy(), "for ever") + ")");
            }
        } else if (archive.objectStore() != null) {
            String earlier = before == null
                    ? ""
                    : "; the earlier ones stay in " + before.folder().url();
            changes.add(
                    "its backups go to a new folder in " + archive.objectStore().destinationPath() + earlier);
        }
        running.supersededBy(archive.method())
                .forEach(schedule -> changes.add("the ScheduledBackup "
                        + schedule.getMetadata().getName() + " is replaced by the Tenant's schedule"));
        changes.add("a new base backup is taken");
        return changes;
    }

    private static Optional<String> sidecarChange(
            RunningCluster running, ArchiveSpec archive, DatabaseSettings settings) {
        StoreConfig store = archive.objectStore();
        RunningCluster.Archiver before = running.archiver().orElse(null);
        if (store == null) {
            return Optional.empty();
        }
        if (before == null || before.store() == null) {
            return Optional.of("they get the backup sidecar");
        }
        ObjectNode wanted = Json.tree(
                ObjectStores.own(settings, store, null, archive).getSpec().getInstanceSidecarConfiguration());
        boolean same = wanted.path("env").equals(before.sidecar().path("env"))
                && Objects.equals(store.endpointCA(), before.config().endpointCA());
        return same ? Optional.empty() : Optional.of("the backup sidecar's variables or certificate authority change");
    }
}
