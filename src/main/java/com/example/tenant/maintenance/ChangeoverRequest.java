package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.archive.Archives;
import com.example.tenant.cnpg.Changeover;
import com.example.tenant.cnpg.ChangeoverBuilder;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.ReplicationSlot;
import com.example.tenant.removal.gate.LineageEnd;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Image;
import com.example.tenant.settings.MaintenanceSettings;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An upgrade or a move that the settings ask for and approve. If they ask for both, the move comes first.
 *
 * @param image null for a move
 * @param store where the next lineage's backups go
 */
public record ChangeoverRequest(
        Changeover.Kind kind,
        String target,
        boolean staged,
        @Nullable Image image,
        @Nullable StoreConfig store) {

    public static Optional<ChangeoverRequest> of(DatabaseSettings settings, Cluster running, ArchiveSpec archive) {
        MaintenanceSettings maintenance = settings.maintenance();
        StoreConfig wanted = settings.requireBackup().store();
        if (archive.objectStore() != null
                && maintenance.approves(settings.id(), wanted)
                && !StoreLocation.same(wanted, archive.objectStore())) {
            return Optional.of(new ChangeoverRequest(
                    Changeover.Kind.MOVE,
                    StoreLocation.describe(wanted),
                    maintenance.ownApproval().destinationPath() == null,
                    null,
                    wanted));
        }
        Image image = settings.image();
        return image.isLaterThan(ImmutableSettings.imageOf(running)) && maintenance.approves(image)
                ? Optional.of(new ChangeoverRequest(
                        Changeover.Kind.UPGRADE,
                        image.text(),
                        maintenance.ownApproval().major() == null,
                        image,
                        archive.objectStore()))
                : Optional.empty();
    }

    boolean matches(Changeover record) {
        return record.kind() == kind && record.target().equals(target) && record.staged() == staged;
    }

    public Changeover waiting(Instant now) {
        return ChangeoverBuilder.builder()
                .kind(kind)
                .target(target)
                .staged(staged)
                .step(Changeover.Step.WAITING)
                .since(Times.stamp(now))
                .build();
    }

    /** Why the upgrade or move is refused, if it is. */
    Optional<String> obstacle(DatabaseSettings settings, Cluster running, ArchiveSpec archive) {
        if (settings.restoreFrom() != null
                && running.getMetadata().getUid().equals(settings.restoreFrom().replaces())) {
            return Optional.of("restoreFrom is about to replace the database");
        }
        Optional<String> ofLineage = LineageEnd.obstacle(archive);
        if (ofLineage.isPresent() || image == null) {
            return ofLineage;
        }
        if (!settings.subscriptions().isEmpty()
                || !ReplicationSlot.recordedOn(running).isEmpty()) {
            return Optional.of(
                    "logical replication does not survive pg_upgrade; end the subscriptions to and from it first");
        }
        return Optional.of("a rehearsal cannot read an ImageCatalog; use imageName or a ClusterImageCatalog")
                .filter(text ->
                        image.catalog() != null && image.catalog().kind().equals("ImageCatalog"));
    }

    /** Omits the sizing parameters: the rehearsal's copy is small, and already has the limits that a restore needs. */
    RestoreDrill.Upgrade upgrade(DatabaseSettings settings) {
        Map<String, String> parameters = new TreeMap<>(settings.parameters());
        String sizing = ".*_(buffers|mem)|huge_page.*|max_.*_(workers|processes|senders|transactions?)|max_connections";
        parameters.keySet().removeIf(name -> name.matches(sizing));
        return new RestoreDrill.Upgrade(requireNonNull(image).name(), image.catalog(), parameters);
    }

    /** The next lineage's archive. The Cluster's UID is set on it only when the changeover has succeeded. */
    TenantArchive nextArchive(
            Tenant tenant,
            DatabaseSettings settings,
            TenantArchive current,
            List<TenantArchive> archives,
            Instant now) {
        ArchiveSpec was = current.getSpec();
        var origin = new ArchiveSpec.Origin(current.name(), null, null, true);
        TenantArchive next =
                ArchiveSpecs.next(tenant, settings, ImmutableSettings.forNew(settings), origin, archives, now);
        ArchiveSpec.Adoption adoption = was.adoption();
        if (adoption != null) {
            adoption =
                    new ArchiveSpec.Adoption(adoption.at(), adoption.keptFolder() && image != null, null, null, null);
        }
        return Archives.withSpec(
                next,
                next.getSpec()
                        .withImageName(image != null ? image.name() : was.imageName())
                        .withStorage(was.storage())
                        .withDatabases(was.databases())
                        .withMethod(was.method())
                        .withRecoveryParameters(was.recoveryParameters())
                        .withClusterOverlay(was.clusterOverlay())
                        .withRestorableBy(was.restorableBy())
                        .withObjectStore(store)
                        .withAdoption(adoption));
    }
}
