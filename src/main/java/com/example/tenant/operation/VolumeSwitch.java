package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.RetainedDataBuilder;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.cnpg.Claims;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.cnpg.VolumeMarks;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.restore.ClaimBinder;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.utils.Utils;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moves PersistentVolumes between a Cluster's claims and its two archives. Every method can be repeated. */
@Shell
final class VolumeSwitch {
    private final Kube kube;
    private final OperationObjects objects;
    private final Map<String, Optional<PersistentVolume>> disks = new HashMap<>();
    private final List<RetainedVolume> old;
    private final List<RetainedVolume> prepared;

    VolumeSwitch(OperationObjects objects) {
        this.kube = objects.kube();
        this.objects = objects;
        boolean switches = objects.spec().type().switchesVolumes();
        DatabaseOperation.Phase phase = objects.operation().phase();
        List<RetainedVolume> own = entriesOf(objects.claims());
        this.old = !switches
                ? List.of()
                : !recordedIn(objects.previous()).isEmpty()
                        ? recordedIn(objects.previous())
                        : hasPrimary(own) ? own : List.of();
        List<RetainedVolume> recorded = switches ? recordedIn(objects.next()) : List.of();
        if (phase == DatabaseOperation.Phase.ROLLING_BACK && !old.isEmpty()) {
            this.prepared = Stream.concat(
                            recorded.stream(),
                            own.stream().filter(volume -> !isAmong(old, volume) && !isAmong(recorded, volume)))
                    .toList();
        } else {
            boolean inScratch = recorded.isEmpty()
                    && (phase == DatabaseOperation.Phase.STOPPING || phase == DatabaseOperation.Phase.SWITCHING);
            this.prepared = inScratch
                    ? entriesOf(objects.ofCopy()
                            .map(copy -> copy.list(PersistentVolumeClaim.class))
                            .orElse(List.of()))
                    : recorded;
        }
    }

    private boolean hasPrimary(List<RetainedVolume> own) {
        return objects.cluster() != null
                && own.stream()
                        .anyMatch(volume -> volume.claim()
                                .name()
                                .equals(ClusterFacts.of(objects.requireCluster())
                                        .primary()));
    }

    private static List<RetainedVolume> recordedIn(@Nullable TenantArchive archive) {
        return archive == null ? List.of() : archive.getSpec().retainedVolumes();
    }

    private static boolean isAmong(List<RetainedVolume> volumes, RetainedVolume one) {
        return volumes.stream().anyMatch(other -> other.uid().equals(one.uid()));
    }

    private Optional<PersistentVolume> disk(@Nullable String name) {
        return Utils.isNullOrEmpty(name)
                ? Optional.empty()
                : disks.computeIfAbsent(requireNonNull(name), key -> kube.live().find(PersistentVolume.class, key));
    }

    private Optional<PersistentVolume> disk(RetainedVolume volume) {
        return disk(volume.name()).filter(disk -> disk.getMetadata().getUid().equals(volume.uid()));
    }

    private PersistentVolume requireDisk(RetainedVolume volume) {
        return disk(volume)
                .orElseThrow(() ->
                        new Problem(Reason.OPERATION_FAILED, "the PersistentVolume " + volume.name() + " has gone"));
    }

    private VolumeFacts factsOf(PersistentVolumeClaim claim) {
        return VolumeFacts.of(claim, disk(claim.getSpec().getVolumeName()).orElse(null));
    }

    /** All count as the database's own until a clean stop of the primary is known. */
    private List<RetainedVolume> entriesOf(List<PersistentVolumeClaim> claims) {
        return claims.stream()
                .filter(claim -> !claim.isMarkedForDeletion())
                .flatMap(claim -> Stream.ofNullable(factsOf(claim).entry()))
                .map(entry -> entry.withUse(RetainedVolume.Use.DATABASE))
                .toList();
    }

    private Optional<PersistentVolumeClaim> claimOf(RetainedVolume volume) {
        return objects.claims().stream()
                .filter(claim -> !claim.isMarkedForDeletion()
                        && volume.name().equals(claim.getSpec().getVolumeName()))
                .findFirst();
    }

    private boolean isBound(RetainedVolume volume) {
        return claimOf(volume).map(this::factsOf).map(VolumeFacts::disk).isPresent();
    }

    private boolean isRetained(RetainedVolume volume, @Nullable TenantArchive archive) {
        return archive != null
                && disk(volume)
                        .map(VolumeMarks::retainedFor)
                        .filter(archive.name()::equals)
                        .isPresent();
    }

    List<OperationFacts.Volume> oldFacts() {
        return objects.operation().phase() == DatabaseOperation.Phase.FINISHING
                ? List.of()
                : facts(old, objects.previous());
    }

    List<OperationFacts.Volume> newFacts() {
        return facts(prepared, objects.next());
    }

    private List<OperationFacts.Volume> facts(List<RetainedVolume> volumes, @Nullable TenantArchive archive) {
        return volumes.stream()
                .map(volume -> new OperationFacts.Volume(
                        isAmong(recordedIn(archive), volume),
                        isRetained(volume, archive),
                        claimOf(volume).isPresent(),
                        isBound(volume)))
                .toList();
    }

    boolean hasStrayClaims() {
        return objects.claims().stream().anyMatch(claim -> claim.isMarkedForDeletion() || hasNoVolume(claim));
    }

    private static boolean hasNoVolume(PersistentVolumeClaim claim) {
        return Utils.isNullOrEmpty(claim.getSpec().getVolumeName());
    }

    void recordOld() {
        TenantArchive archive = objects.from();
        TenantArchive wanted = withVolumes(archive, old);
        DatabaseOperation.End end = objects.state().end();
        kube.writer().change(archive, end == null ? wanted : withEnd(wanted, end));
    }

    void recordNew() {
        kube.writer().change(objects.to(), withVolumes(objects.to(), prepared));
    }

    private TenantArchive withVolumes(TenantArchive archive, List<RetainedVolume> volumes) {
        String keepFor =
                DeletionRules.Volumes.of(objects.plan().keepVolumesFor(), null).keepFor();
        return Archives.withRetained(
                archive,
                RetainedDataBuilder.builder()
                        .since(Times.stamp(Times.roundedUp(kube.now())))
                        .keepVolumesFor(keepFor)
                        .volumes(volumes)
                        .build());
    }

    /** A primary that stopped cleanly has all that its standbys have, so their volumes can go. */
    static TenantArchive withEnd(TenantArchive sealed, DatabaseOperation.End end) {
        ArchiveSpec spec = sealed.getSpec();
        if (end.position() == null || spec.seal() == null || spec.retained() == null) {
            return sealed;
        }
        Seal seal = spec.seal();
        List<RetainedVolume> volumes = spec.retainedVolumes().stream()
                .map(volume -> seal.clearedUIDs().contains(volume.claim().uid())
                        ? volume
                        : volume.withUse(RetainedVolume.Use.STANDBY))
                .toList();
        return Archives.withSpec(
                sealed,
                spec.withRetained(spec.retained().withVolumes(volumes))
                        .withSeal(
                                spec.objectStore() == null
                                        ? seal
                                        : seal.withDatabaseEnd(end.position(), end.unloggedTables())));
    }

    void retainOld() {
        retain(old, objects.from());
    }

    void retainNew() {
        retain(prepared, objects.to());
    }

    private void retain(List<RetainedVolume> volumes, TenantArchive archive) {
        volumes.stream()
                .filter(volume -> !isRetained(volume, archive))
                .forEach(volume -> kube.writer()
                        .patch(requireDisk(volume), VolumeMarks.retainForArchivePatch(volume, archive.name())));
    }

    List<VolumeFacts> oldClaims() {
        return claimsOf(old);
    }

    List<VolumeFacts> newClaims() {
        return claimsOf(prepared);
    }

    private List<VolumeFacts> claimsOf(List<RetainedVolume> volumes) {
        return Stream.concat(
                        volumes.stream().flatMap(volume -> claimOf(volume).stream()),
                        objects.claims().stream().filter(VolumeSwitch::hasNoVolume))
                .map(this::factsOf)
                .toList();
    }

    /** They get the names of the primary's claims, so that CloudNativePG takes them for the instance that it knows. */
    void attachNew() {
        String primary =
                requireNonNull(ClusterFacts.of(objects.requireCluster()).primary());
        String cluster = objects.spec().clusterName();
        prepared.forEach(volume -> attach(
                volume,
                Claims.asPrimary(
                        Claims.of(volume, objects.spec().namespace()),
                        cluster,
                        cluster,
                        primary.substring(cluster.length() + 1))));
    }

    void attachOld() {
        old.forEach(volume -> attach(volume, Claims.of(volume, objects.spec().namespace())));
    }

    private void attach(RetainedVolume volume, PersistentVolumeClaim wanted) {
        if (!isBound(volume)) {
            wanted.addOwnerReference(objects.requireCluster()).setController(true);
            new ClaimBinder(kube)
                    .point(
                            requireDisk(volume),
                            claimOf(volume).orElseGet(() -> kube.writer().create(wanted)));
        }
    }

    void handOverNew() {
        handOver(prepared, objects.to());
    }

    void handBackOld() {
        handOver(old, objects.from());
    }

    /** Makes them ordinary volumes of their claims again. One that has no claim keeps the policy Retain. */
    private void handOver(List<RetainedVolume> volumes, TenantArchive archive) {
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, archive.tenant());
        for (RetainedVolume volume : volumes) {
            boolean holdsSnapshots = archives.stream()
                    .anyMatch(other -> other.getSpec().snapshotVolumes().contains(volume.name()));
            if (isRetained(volume, archive)) {
                kube.writer()
                        .patchIfUnchanged(
                                ObjectRef.of(requireDisk(volume)),
                                VolumeMarks.backInUsePatch(volume, holdsSnapshots || !isBound(volume)));
            }
        }
        kube.writer()
                .change(archive, Archives.withSpec(archive, archive.getSpec().withRetained(null)));
    }
}
