package com.example.tenant.removal.erasure;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Erasure;
import com.example.tenant.api.RetainedData;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Seal;
import com.example.tenant.util.Optionals;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Erases the Kubernetes objects: snapshots, then their contents, then the volumes that may store the snapshots. */
record SnapshotErasure(ErasureEvidence evidence) {

    private Erasure recorded() {
        return requireNonNull(evidence.archive().getSpec().erasure());
    }

    /** Adds all that is to be destroyed to the record. So a recorded snapshot without a content has been deleted. */
    Erasure updatedRecord() {
        Stream<String> handles = evidence.contents().stream().map(ErasureEvidence.Content::handle);
        Stream<String> sealed = evidence.disks().stream()
                .filter(this::isOwn)
                .map(disk -> disk.ref().name());
        Stream<String> retained = evidence.archive().getSpec().retainedVolumes().stream()
                .filter(volume -> volume.ground() == RetainedVolume.Ground.ERASURE && !volume.outlivesRelease())
                .map(RetainedVolume::name);
        return recorded()
                .withSnapshots(union(recorded().snapshots(), handles))
                .withVolumes(union(recorded().volumes(), Stream.concat(sealed, retained)));
    }

    private static @Nullable List<String> union(@Nullable List<String> known, Stream<String> found) {
        return Optionals.nullIfEmpty(Stream.concat(Optionals.orEmpty(known).stream(), found)
                .distinct()
                .toList());
    }

    private boolean isOwn(ErasureEvidence.Disk disk) {
        return disk.releasedBy() != null
                && requireNonNull(evidence.archive().seal()).clearedUIDs().contains(disk.releasedBy());
    }

    private List<Seal.Snapshot> unregistered() {
        return ErasureEvidence.sealedSnapshots(evidence.archive().getSpec()).stream()
                .filter(snapshot -> !Optionals.orEmpty(recorded().snapshots()).contains(snapshot.handle()))
                .toList();
    }

    private boolean anySnapshot() {
        return !unregistered().isEmpty()
                || !evidence.snapshots().isEmpty()
                || !evidence.contents().isEmpty();
    }

    List<ErasureAction> actions() {
        if (!anySnapshot()) {
            return evidence.disks().stream()
                    .filter(disk -> isOwn(disk) && disk.retained())
                    .<ErasureAction>map(
                            disk -> new ErasureAction.SetReclaimPolicyDelete(new ObjectClearance(disk.ref())))
                    .toList();
        }
        List<ErasureAction> actions = new ArrayList<>();
        unregistered().forEach(snapshot -> actions.add(new ErasureAction.CreateSnapshotContent(snapshot)));
        evidence.snapshots().stream()
                .filter(snapshot -> !snapshot.ref().deleting())
                .forEach(snapshot -> actions.add(new ErasureAction.Delete(new ObjectClearance(snapshot.ref()))));
        for (ErasureEvidence.Content content : evidence.contents()) {
            if (content.snapshot() == null
                    && content.knownToDriver()
                    && !content.ref().deleting()) {
                var clearance = new ObjectClearance(content.ref());
                actions.add(
                        content.retained()
                                ? new ErasureAction.SetReclaimPolicyDelete(clearance)
                                : new ErasureAction.Delete(clearance));
            }
        }
        return actions;
    }

    /** Describes what has not been deleted yet. */
    Optional<String> remaining() {
        if (anySnapshot()) {
            return Optional.of("waiting for the snapshot controller and the driver to delete "
                    + evidence.contents().stream()
                            .findFirst()
                            .map(content -> "the " + content.ref())
                            .orElse("its snapshots")
                    + "; their Events say if they cannot");
        }
        if (evidence.disks().isEmpty()) {
            return retainedLeft();
        }
        ErasureEvidence.Disk disk = evidence.disks().get(0);
        return Optional.of(
                isOwn(disk)
                        ? "waiting for the driver to delete the " + disk.ref()
                        : "the " + disk.ref()
                                + " was bound or made available again, and is left alone; take it out of spec.seal.retainedVolumes if it is to stay");
    }

    /** The release gate deletes these once the erasure is recorded. */
    private Optional<String> retainedLeft() {
        RetainedData retained = evidence.archive().getSpec().retained();
        return Optional.ofNullable(retained)
                .flatMap(kept -> kept.volumes().stream()
                        .filter(RetainedVolume::retainedOrReleasing)
                        .findFirst()
                        .map(volume -> "waiting for the retained PersistentVolume " + volume.name()
                                + " to go; its Events say if it cannot")
                        .or(() -> Optional.of("deleting its kept Secrets")
                                .filter(text -> kept.secretsErasedAt() == null)));
    }
}
