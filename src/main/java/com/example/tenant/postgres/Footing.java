package com.example.tenant.postgres;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.model.Amounts;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.BackupSettings;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Image;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.RestoreSource;
import com.example.tenant.model.Stores;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What cannot change under a Cluster once it runs. The settings give it for a new Cluster; afterwards the Cluster and
 * its archive do, and settings that differ are reported.
 *
 * @param restoredSize what a restore needed, where that was more than the settings gave
 * @param first the database that the server was created with
 * @param store where backups go, if anywhere
 */
public record Footing(
        Image image,
        Quantity size,
        @Nullable String restoredSize,
        @Nullable String storageClass,
        ArchiveSpec.Held first,
        BackupConfig.@Nullable Method method,
        @Nullable StoreConfig store,
        List<Finding> refused) {

    public static Footing fresh(DatabaseSettings settings, @Nullable RestoreSource source) {
        BackupSettings backup = settings.backup();
        Image image = settings.image();
        Quantity size = settings.size();
        if (source != null) {
            var archived = new Image(source.spec().imageName(), null);
            image = archived.unset() || image.canReplace(archived) ? image : archived;
            size = source.volumeOfAtLeast(size);
        }
        return new Footing(
                image,
                size,
                Amounts.exceeds(size, settings.size()) ? size.toString() : null,
                settings.storageClass(),
                (source == null ? settings.held() : source.spec().databases()).get(0),
                backup == null ? null : backup.method(),
                backup == null ? null : backup.store(),
                List.of());
    }

    public static Footing under(Cluster running, @Nullable ArchiveSpec archive, DatabaseSettings settings) {
        List<Finding> refused = new ArrayList<>();
        Consumer<String> refuse = change -> refused.add(Finding.failed(
                Aspect.DATABASE,
                "ChangeNotApplied",
                change + " is not applied to a running database; write the earlier value, or make a new database"));
        ClusterSpec spec = running.getSpec();

        var current = new Image(
                spec.getImageName(),
                spec.getImageCatalogRef() == null ? null : Json.as(spec.getImageCatalogRef(), Sizing.Catalog.class));
        Image image = settings.image().unset() ? current : settings.image();
        if (!current.unset() && !image.canReplace(current)) {
            refuse.accept("another major version (" + image.major() + ", was " + current.major() + ")");
            image = current;
        }
        var size = new Quantity(spec.getStorage().getSize());
        String restoredSize = Marks.annotation(running, Marks.RESTORED_SIZE);
        if (Amounts.exceeds(size, settings.size())
                && (restoredSize == null || Amounts.exceeds(size, new Quantity(restoredSize)))) {
            refuse.accept("smaller storage (" + settings.size() + ", was " + size + ")");
        }
        String storageClass = spec.getStorage().getStorageClass();
        if (!Objects.equals(storageClass, settings.storageClass())) {
            refuse.accept("another storage class (" + requireNonNullElse(settings.storageClass(), "the default")
                    + ", was " + requireNonNullElse(storageClass, "the default") + ")");
        }
        BackupSettings backup = settings.backup();
        StoreConfig store = backup == null ? null : backup.store();
        if (archive != null && !Stores.location(store).equals(Stores.location(archive.objectStore()))) {
            refuse.accept("another backup destination (" + Stores.location(store) + ", was "
                    + Stores.location(archive.objectStore()) + ")");
            store = archive.objectStore();
        }
        if (archive != null && backup != null && backup.method() != archive.method()) {
            refuse.accept("another backup method (" + Cnpg.method(backup.method()) + ")");
        }
        return new Footing(
                image,
                Amounts.larger(size, settings.size()),
                restoredSize,
                storageClass,
                first(spec, settings),
                archive == null ? null : archive.method(),
                store,
                refused);
    }

    private static ArchiveSpec.Held first(ClusterSpec spec, DatabaseSettings settings) {
        JsonNode bootstrap = Json.tree(spec.getBootstrap());
        JsonNode how = bootstrap.has("recovery") ? bootstrap.path("recovery") : bootstrap.path("initdb");
        return how.has("database") && how.has("owner")
                ? new ArchiveSpec.Held(
                        how.path("database").asText(), how.path("owner").asText())
                : settings.held().get(0);
    }
}
