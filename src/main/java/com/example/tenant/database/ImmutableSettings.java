package com.example.tenant.database;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.BackupSettings;
import com.example.tenant.settings.ClusterOverlay;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.settings.Image;
import com.example.tenant.settings.OverlayFields;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Json;
import com.example.tenant.util.Quantities;
import com.example.tenant.util.Reason;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.cnpg.postgresql.v1.clusterspec.Storage;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.Initdb;
import io.fabric8.kubernetes.api.model.Quantity;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The settings that cannot change once a Cluster runs. For a new Cluster they come from the Tenant. Afterwards they
 * come from the Cluster and its archive, and Tenant settings that differ are reported.
 *
 * @param restoredSize the size that a restore needed, if that was more than the settings gave
 * @param overlay the overlay of the settings, merged over {@code inherited}
 * @param inherited the overlay fields that a restore took from its archive
 * @param first the database that the server was created with
 * @param store where backups go, if anywhere
 * @param unapplied the changes that the settings ask for and that cannot be applied
 */
@RecordBuilder
public record ImmutableSettings(
        Image image,
        Quantity size,
        @Nullable String restoredSize,
        @Nullable String storageClass,
        ClusterOverlay overlay,
        ClusterOverlay inherited,
        ArchiveSpec.Held first,
        BackupConfig.@Nullable Method method,
        @Nullable StoreConfig store,
        List<Unapplied> unapplied)
        implements ImmutableSettingsBuilder.With {

    public record Unapplied(String what, String remedy) {
        Unapplied(String what) {
            this(what, "make a new database");
        }
    }

    public List<Finding> refused() {
        return unapplied.stream()
                .map(change -> Finding.failed(
                        ConditionType.DATABASE,
                        Reason.CHANGE_NOT_APPLIED,
                        change.what() + " is not applied to a running database; write the earlier value, or "
                                + change.remedy()))
                .toList();
    }

    /** For a Cluster that starts empty. */
    public static ImmutableSettings forNew(DatabaseSettings settings) {
        return forNew(
                settings,
                settings.image(),
                settings.size(),
                ClusterOverlay.NONE,
                settings.databasesAndOwners().get(0));
    }

    public static ImmutableSettings forNew(
            DatabaseSettings settings, Image image, Quantity size, ClusterOverlay needs, ArchiveSpec.Held first) {
        BackupSettings backup = settings.backup();
        ClusterOverlay inherited =
                RestoreRequirements.inherited(needs, settings.overlay().accepted());
        return new ImmutableSettings(
                image,
                size,
                Quantities.exceeds(size, settings.size()) ? size.toString() : null,
                settings.storageClass(),
                RestoreRequirements.withInherited(settings.overlay().accepted(), inherited),
                inherited,
                first,
                backup == null ? null : backup.method(),
                backup == null ? null : backup.store(),
                List.of());
    }

    public static ImmutableSettings forExisting(
            Cluster running, @Nullable ArchiveSpec archive, DatabaseSettings settings) {
        List<Unapplied> refused = new ArrayList<>();
        ClusterSpec spec = running.getSpec();
        Image current = imageOf(running);
        Image image = settings.image().unset() ? current : settings.image();
        if (!current.unset() && !image.canReplace(current)) {
            String what = "another major version (" + image.major() + ", was " + current.major() + ")";
            if (archive == null || !image.isLaterThan(current)) {
                refused.add(new Unapplied(what));
            } else if (!settings.maintenance().approves(image)) {
                refused.add(new Unapplied(what, "postgres.approve.major: " + image.major() + " to upgrade it"));
            }
            image = current;
        }
        ObjectNode stored = Json.tree(spec);
        GrownVolumes grown = GrownVolumes.on(running);
        Quantity wanted =
                Quantities.larger(settings.size(), grown.sizes().getOrDefault(GrownVolumes.DATA, settings.size()));
        Quantity size = sizeOf(running);
        String restoredSize = MetadataKeys.annotation(running, MetadataKeys.RESTORED_SIZE);
        if (Quantities.exceeds(size, wanted)
                && (restoredSize == null || Quantities.exceeds(size, new Quantity(restoredSize)))
                && (archive == null || !settings.maintenance().approvesSize(settings.size()))) {
            String what = "smaller storage (" + settings.size() + ", was " + size + ")";
            refused.add(
                    archive == null
                            ? new Unapplied(what)
                            : new Unapplied(
                                    what,
                                    "postgres.approve.size: " + settings.size() + " to move it to smaller volumes"));
        }
        String storageClass = storageClassOf(running, archive, settings);
        if (!Objects.equals(storageClass, settings.storageClass())
                && (archive == null || !settings.maintenance().approvesClass(settings.storageClass()))) {
            String what = "another storage class (" + requireNonNullElse(settings.storageClass(), "the default")
                    + ", was " + requireNonNullElse(storageClass, "the default") + ")";
            refused.add(
                    archive == null
                            ? new Unapplied(what)
                            : new Unapplied(
                                    what,
                                    "the class's name in both storage.storageClass and postgres.approve.storageClass to move it"));
        }
        BackupSettings backup = settings.backup();
        StoreConfig store = backup == null ? null : backup.store();
        if (archive != null && archive.keepsAdoptedFolder()) {
            store = archive.objectStore();
        } else if (archive != null && !StoreLocation.same(store, archive.objectStore())) {
            String what = "another backup destination (" + StoreLocation.describe(store) + ", was "
                    + StoreLocation.describe(archive.objectStore()) + ")";
            if (store == null || archive.objectStore() == null) {
                refused.add(new Unapplied(what));
            } else if (!settings.maintenance().approves(settings.id(), store)) {
                refused.add(new Unapplied(what, "the new destinationPath in postgres.approve to move its backups"));
            }
            store = archive.objectStore();
        }
        if (archive != null && backup != null && backup.method() != archive.method()) {
            refused.add(new Unapplied("another backup method (" + Cnpg.method(backup.method()) + ")"));
        }
        ClusterOverlay inherited = RestoreRequirements.inheritedBy(running);
        ClusterOverlay overlay = ExtraVolumes.atLeast(
                RestoreRequirements.withInherited(settings.overlay().accepted(), inherited), grown.sizes());
        List<String> initdbFields = OverlayFields.INITDB_FIELDS.stream()
                .filter(overlay.paths()::contains)
                .toList();
        var applied = new ImmutableSettings(
                image,
                Quantities.larger(size, wanted),
                restoredSize,
                storageClass,
                overlay.withFieldsFrom(stored, initdbFields),
                inherited,
                first(spec, settings),
                archive == null ? null : archive.method(),
                store,
                refused);
        // CNPG starts no instance that has fewer claims than the spec says, or claims that cannot grow to its sizes.
        return BootstrapPlan.isFromRetainedVolumes(running) && BootstrapPlan.isRestoring(running)
                ? applied.withVolumes(size, storageClass, stored)
                : applied;
    }

    /** Returns a copy with that data size and storage class, and with the WAL and tablespace volumes of the spec. */
    public ImmutableSettings withVolumes(Quantity dataSize, @Nullable String dataClass, JsonNode spec) {
        return withSize(dataSize)
                .withStorageClass(dataClass)
                .withOverlay(overlay.withFieldsFrom(spec, List.of(ExtraVolumes.WAL, ExtraVolumes.TABLESPACES)));
    }

    public static Quantity sizeOf(Cluster cluster) {
        Storage storage = cluster.getSpec().getStorage();
        return ExtraVolumes.sizeOf(Json.tree(storage)).orElseGet(() -> new Quantity(storage.getSize()));
    }

    public static @Nullable String storageClassOf(
            Cluster running, @Nullable ArchiveSpec archive, DatabaseSettings settings) {
        String named = ExtraVolumes.classOf(Json.tree(running.getSpec().getStorage()));
        // Adoption checked that the claims have the class of the settings, and the archive has recorded it since.
        return named != null || archive == null || archive.adoption() == null
                ? named
                : settings.maintenance().approvesClass(settings.storageClass())
                        ? archive.storage().storageClass()
                        : settings.storageClass();
    }

    public static Image imageOf(Cluster cluster) {
        ClusterSpec spec = cluster.getSpec();
        return new Image(
                spec.getImageName(),
                spec.getImageCatalogRef() == null ? null : Json.as(spec.getImageCatalogRef(), Sizing.Catalog.class));
    }

    private static ArchiveSpec.Held first(ClusterSpec spec, DatabaseSettings settings) {
        Initdb how = BootstrapPlan.firstDatabase(spec);
        return how.getDatabase() != null && how.getOwner() != null
                ? new ArchiveSpec.Held(how.getDatabase(), how.getOwner())
                : settings.databasesAndOwners().get(0);
    }

    /** A database that needs no restore starts within seconds, but CNPG probes every ten. The setting stays, as removing it would cause a restart. */
    public ImmutableSettings withQuickStart() {
        if (overlay.paths().contains("probes")) {
            return this;
        }
        JsonNode probes = Json.tree(Map.of("startup", Map.of("periodSeconds", 1)));
        return withOverlay(overlay.with("probes", probes)).withInherited(inherited.with("probes", probes));
    }
}
