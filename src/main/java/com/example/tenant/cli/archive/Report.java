package com.example.tenant.cli.archive;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.Hold;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.Location;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.RetainedData;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.Verification;
import com.example.tenant.archive.ArchiveVerification;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Audit;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.cli.common.ArchiveDescription;
import com.example.tenant.cli.common.VolumeRow;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.drill.Drills;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.restore.ArchiveChoice;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that is on record about a tenant's data. Its fields are the format of {@code kubectl tenant report -o json}. */
record Report(String tenant, String at, boolean deleted, List<Life> lives, List<String> remains) {

    record Life(
            String archive,
            String environment,
            int life,
            TenantArchive.Phase phase,
            String createdAt,
            String start,
            @Nullable String folder,
            @Nullable Inspection inspection,
            List<OtherLocation> locations,
            List<Drill> drills,
            List<Operation> operations,
            @Nullable Sealed seal,
            @Nullable String lostAt,
            List<Hold.Period> holds,
            @Nullable String eraseAfter,
            @Nullable Expiry expiry,
            @Nullable Erasure erasure,
            String end,
            @Nullable Verification verification,
            List<VolumeRow> volumes,
            List<String> secrets,
            List<String> secretsLeftOut,
            @Nullable String secretsErasedAt,
            List<AuditEntry> audit,
            List<String> notFound) {}

    record OtherLocation(
            Location.Role role,
            String folder,
            @Nullable String eraseAfter,
            @Nullable Inspection inspection,
            @Nullable CopyStatus copy) {}

    record Drill(
            String name,
            RestoreDrill.Phase phase,
            @Nullable String backupID,
            @Nullable String targetTime,
            @Nullable String finishedAt,
            @Nullable String message) {}

    /** One that the database had while this was its archive. */
    record Operation(
            String name,
            DatabaseOperation.Type type,
            String title,
            DatabaseOperation.Phase phase,
            String requestedAt,
            @Nullable String stoppedAt,
            @Nullable String servingAt,
            @Nullable String to,
            @Nullable String failure) {
        static Operation of(DatabaseOperation operation) {
            DatabaseOperation.State state = operation.getStatus();
            return new Operation(
                    operation.name(),
                    operation.type(),
                    operation.getSpec().title(),
                    state.phase(),
                    operation.getMetadata().getCreationTimestamp(),
                    state.stoppedAt(),
                    state.servingAt(),
                    state.to(),
                    state.failure());
        }
    }

    record Sealed(
            Seal.Basis basis,
            String sealedAt,
            @Nullable String backupID,
            @Nullable String backupTime,
            boolean storeInspected,
            List<String> snapshots,
            List<String> otherSnapshots,
            List<String> retainedVolumes,
            List<String> waivedUIDs,
            @Nullable String keepBackupsFor) {}

    /** {@code others} are the archives of the tenants that may restore this one's. */
    static Report of(
            String tenant,
            boolean deleted,
            List<TenantArchive> archives,
            List<TenantArchive> others,
            List<RestoreDrill> drills,
            List<DatabaseOperation> operations,
            Instant now) {
        return new Report(
                tenant,
                Times.stamp(now),
                deleted,
                archives.stream()
                        .sorted(Lineage.OLDEST_FIRST)
                        .map(archive -> life(archive, archives, drills, operations, now))
                        .toList(),
                RemainingData.of(archives, others, drills));
    }

    private static Life life(
            TenantArchive archive,
            List<TenantArchive> archives,
            List<RestoreDrill> drills,
            List<DatabaseOperation> operations,
            Instant now) {
        RetainedData retained = archive.getSpec().retained();
        ArchiveSpec spec = archive.getSpec();
        String name = archive.name();
        Seal seal = spec.seal();

        return new Life(
                name,
                spec.environment(),
                spec.life(),
                spec.phase(),
                spec.createdAt(),
                start(archive, archives, operations),
                StoreLocation.folderOf(spec).map(StoreLocation::url).orElse(null),
                LastInspection.of(archive).last(),
                spec.otherLocations().stream()
                        .map(location -> otherLocation(Locations.view(archive, location), location))
                        .toList(),
                drills.stream()
                        .filter(drill -> drill.getSpec().archive().equals(name) && drill.getStatus() != null)
                        .sorted(Comparator.comparing(Times::created))
                        .map(drill -> new Drill(
                                drill.name(),
                                Drills.phase(drill),
                                drill.getStatus().backupID(),
                                drill.getSpec().targetTime(),
                                drill.getStatus().finishedAt(),
                                drill.getStatus().message()))
                        .toList(),
                operations.stream()
                        .filter(operation -> operation.getSpec().from().equals(name))
                        .sorted(DatabaseOperations.OLDEST_FIRST)
                        .map(Operation::of)
                        .toList(),
                seal == null
                        ? null
                        : new Sealed(
                                seal.basis(),
                                seal.sealedAt(),
                                seal.backupID(),
                                seal.backupTime(),
                                Optionals.isTrue(seal.storeInspected()),
                                Optionals.orEmpty(seal.snapshots()).stream()
                                        .map(Seal.Snapshot::handle)
                                        .toList(),
                                Optionals.orEmpty(seal.otherSnapshots()),
                                Optionals.orEmpty(seal.retainedVolumes()),
                                Optionals.orEmpty(seal.waivedUIDs()),
                                seal.keepBackupsFor()),
                spec.lostAt(),
                Optionals.orEmpty(Archives.state(archive).holds()),
                spec.eraseAfter(),
                Archives.state(archive).expiry(),
                spec.erasure(),
                ArchiveDescription.retention(archive),
                ArchiveVerification.of(archive).orElse(null),
                VolumeRow.of(archive, now),
                retained == null ? List.of() : Optionals.orEmpty(retained.secrets()),
                retained == null ? List.of() : Optionals.orEmpty(retained.secretsLeftOut()),
                retained == null ? null : retained.secretsErasedAt(),
                Audit.of(archive),
                RemainingData.notFound(spec));
    }

    private static OtherLocation otherLocation(TenantArchive view, Location location) {
        return new OtherLocation(
                location.role(),
                StoreLocation.folderOf(view.getSpec()).orElseThrow().url(),
                location.eraseAfter(),
                LastInspection.of(view).last(),
                Locations.copy(view).orElse(null));
    }

    private static String start(
            TenantArchive archive, List<TenantArchive> archives, List<DatabaseOperation> operations) {
        ArchiveSpec spec = archive.getSpec();
        ArchiveSpec.Origin origin = requireNonNullElse(spec.restoredFrom(), ArchiveSpec.Origin.EMPTY_START);
        RestoreFrom request = origin.request();
        String at = Optional.ofNullable(RestoreFrom.describeTarget(origin.targetTime(), origin.targetXid()))
                .map(target -> " " + target)
                .orElse("");
        String was = spec.mayHaveData() ? "it was " : "it was to be ";
        if (spec.databases().isEmpty()) {
            return "it had no database";
        }
        if (spec.continuesSource()) {
            boolean moved = archives.stream()
                    .anyMatch(source -> source.name().equals(origin.archive())
                            && !StoreLocation.same(source.getSpec().objectStore(), spec.objectStore()));
            boolean storage = operations.stream()
                    .anyMatch(operation -> operation.type() == DatabaseOperation.Type.STORAGE
                            && archive.name().equals(operation.getStatus().to()));
            String change = (storage ? "a change of storage" : moved ? "a move to another bucket" : "a major upgrade")
                    + " of the database in " + origin.archive();
            return spec.mayHaveData()
                    ? "it began with " + change
                    : "it was made for " + change + ", which " + (spec.unused() ? "failed" : "has not ended");
        }
        if (origin.archive() != null) {
            return was + "restored from " + origin.archive() + at;
        }
        if (request != null && request.folder() != null) {
            return was + "restored from the folder "
                    + StoreLocation.of(request.folder().objectStore())
                            .child(request.folder().serverName())
                            .url() + at;
        }
        if (request != null && request.importFrom() != null) {
            return was + "imported from the server " + request.importFrom().host();
        }
        if (spec.adoption() != null) {
            return "it was already running, and was adopted at "
                    + spec.adoption().at();
        }
        return MetadataKeys.annotation(archive, MetadataKeys.DISCOVERED) != null
                ? "it was discovered in the store, and how it began is not on record"
                : ArchiveChoice.whyEmpty(archive, archives).orElse("it started empty");
    }
}
