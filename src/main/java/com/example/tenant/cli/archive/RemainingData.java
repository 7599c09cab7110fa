package com.example.tenant.cli.archive;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Audit;
import com.example.tenant.cli.common.ArchiveDescription;
import com.example.tenant.cli.common.VolumeRow;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.util.Optionals;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lists the places that still have a tenant's data, as far as the records show. */
final class RemainingData {
    private RemainingData() {}

    /** One description per place. {@code others} are the archives of the tenants that may restore these archives. */
    static List<String> of(List<TenantArchive> archives, List<TenantArchive> others, List<RestoreDrill> drills) {
        List<String> names = archives.stream().map(archive -> archive.name()).toList();
        return Stream.of(
                        archives.stream().sorted(Lineage.OLDEST_FIRST).flatMap(archive -> of(archive).stream()),
                        drills.stream()
                                .filter(drill -> names.contains(drill.getSpec().archive())
                                        && drill.getStatus() != null
                                        && drill.getStatus().namespace() != null)
                                .map(drill -> "the copy of the drill " + drill.name()),
                        others.stream()
                                .filter(other -> other.phase() != TenantArchive.Phase.ERASED
                                        && other.getSpec().mayHaveData()
                                        && other.getSpec().restoredFrom() != null
                                        && names.contains(String.valueOf(
                                                other.getSpec().restoredFrom().archive())))
                                .map(other ->
                                        "what the tenant " + other.tenant() + " has restored into " + other.name()))
                .flatMap(parts -> parts)
                .toList();
    }

    /** The snapshots and volumes that the archive's seal lists but its erasure did not find. */
    static List<String> notFound(ArchiveSpec spec) {
        Erasure erasure = spec.erasure();
        Seal seal = spec.seal();
        return erasure == null || seal == null
                ? List.of()
                : Stream.concat(Optionals.orEmpty(seal.otherSnapshots()).stream(), spec.unlistedSnapshotVolumes())
                        .filter(name -> !Optionals.orEmpty(erasure.snapshots()).contains(name)
                                && !Optionals.orEmpty(erasure.volumes()).contains(name))
                        .toList();
    }

    private static List<String> of(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        String name = archive.name();
        List<String> parts = new ArrayList<>();
        if (spec.phase() == TenantArchive.Phase.LIVE && spec.mayHaveData()) {
            parts.add("the database in " + spec.namespace());
        }
        if (spec.phase() != TenantArchive.Phase.ERASED) {
            parts.add("the archive " + name + ", " + ArchiveDescription.retention(archive));
        } else {
            Erasure erasure = requireNonNull(spec.erasure());
            Stream.ofNullable(erasure.otherFiles())
                    .forEach(files -> parts.add(files.count() + " other files in the folder of " + name));
            notFound(spec).forEach(object -> parts.add("perhaps " + object + ", if it is on another cluster"));
        }
        spec.retainedVolumes().stream()
                .filter(VolumeRow::hasDataOrIsLost)
                .forEach(volume -> parts.add((volume.state() == RetainedVolume.State.LOST
                                ? "perhaps the PersistentVolume "
                                : "the PersistentVolume ")
                        + volume.name()));
        if (spec.retained() != null
                && spec.retained().secrets() != null
                && spec.retained().secretsErasedAt() == null) {
            parts.add("the kept Secrets of " + name);
        }
        Audit.of(archive).stream()
                .filter(entry -> entry.action() == AuditEntry.Action.DUMP)
                .forEach(entry ->
                        parts.add("the dump of " + entry.subject() + " that " + entry.by() + " took at " + entry.at()));
        return parts;
    }
}
