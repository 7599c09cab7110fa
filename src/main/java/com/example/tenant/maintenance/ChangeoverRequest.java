package com.example.tenant.maintenance;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RestoreDrill;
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
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** An upgrade that the settings ask for and approve. */
public record ChangeoverRequest(Image image, boolean staged) {

    public static Optional<ChangeoverRequest> of(DatabaseSettings settings, Cluster running) {
        MaintenanceSettings maintenance = settings.maintenance();
        return Optional.of(settings.image())
                .filter(image -> image.isLaterThan(ImmutableSettings.imageOf(running)) && maintenance.approves(image))
                .map(image ->
                        new ChangeoverRequest(image, maintenance.ownApproval().major() == null));
    }

    boolean matches(Changeover record) {
        return record.target().equals(image.text()) && record.staged() == staged;
    }

    public Changeover waiting(Instant now) {
        return ChangeoverBuilder.builder()
                .target(image.text())
                .staged(staged)
                .step(Changeover.Step.WAITING)
                .since(Times.stamp(now))
                .build();
    }

    /** Why the upgrade is refused, if it is. */
    Optional<String> obstacle(DatabaseSettings settings, Cluster running, ArchiveSpec archive) {
        if (settings.restoreFrom() != null
                && running.getMetadata().getUid().equals(settings.restoreFrom().replaces())) {
            return Optional.of("restoreFrom is about to replace the database");
        }
        Optional<String> ofLineage = LineageEnd.obstacle(archive);
        if (ofLineage.isPresent()) {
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
        return new RestoreDrill.Upgrade(image.name(), image.catalog(), parameters);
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
            adoption = new ArchiveSpec.Adoption(adoption.at(), adoption.keptFolder(), null, null, null);
        }
        return Archives.withSpec(
                next,
                next.getSpec()
                        .withImageName(image.name())
                        .withStorage(was.storage())
                        .withDatabases(was.databases())
                        .withMethod(was.method())
                        .withRecoveryParameters(was.recoveryParameters())
                        .withClusterOverlay(was.clusterOverlay())
                        .withRestorableBy(was.restorableBy())
                        .withObjectStore(was.objectStore())
                        .withAdoption(adoption));
    }
}
