package com.example.tenant.removal.execute;

import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.RetainedDisk;
import com.example.tenant.archive.RetainedDisks;
import com.example.tenant.archive.SecretKeeper;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.cnpg.VolumeMarks;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.k8s.ServerClock;
import com.example.tenant.k8s.View;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.erasure.Clocks;
import com.example.tenant.removal.release.ReleaseGate;
import com.example.tenant.removal.release.ReleaseRules;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Runs one step of the release gate for an archive. An archive that only waits causes no API request. */
public record ReleaseStep(Kube kube, SecretKeeper keeper) {
    private static final ReleaseGate GATE = new ReleaseGate(new ReleaseRules());

    /** Returns when to run again. The caches only say whether it is worth asking the API server. */
    public Optional<Instant> run(TenantArchive cached) {
        // An operation may yet put the volumes under its Cluster. It hands them over itself.
        if (cached.getSpec().retained() == null
                || !DatabaseOperations.using(kube.caches(), cached).isEmpty()) {
            return Optional.empty();
        }
        ReleaseGate.Decision expected =
                GATE.decide(cached, disks(kube.caches(), cached), null, Clocks.of(kube.now(), kube.now()));
        if (expected.steps().isEmpty()
                && expected.retained().equals(cached.getSpec().retained())) {
            return Optional.ofNullable(expected.next());
        }
        TenantArchive archive = kube.live().get(TenantArchive.class, cached.name());
        if (archive == null || archive.getSpec().retained() == null) {
            return Optional.empty();
        }
        Secret secrets = ReleaseGate.erasesSecrets(archive.getSpec()) ? keeper.packed(archive) : null;
        ReleaseGate.Decision decision = GATE.decide(
                archive,
                disks(kube.live(), archive),
                secrets == null ? null : ObjectRef.of(secrets),
                Clocks.of(kube.now(), new ServerClock(kube.live().client()).now()));
        TenantArchive written = kube.writer().change(archive, Archives.withRetained(archive, decision.retained()));
        decision.notices().forEach(notice -> kube.events().record(written, notice));
        decision.steps().forEach(step -> perform(written, step));
        // The caches or this machine's clock may be ahead of what was just read, or behind it.
        return Optional.of(kube.now().plusSeconds(1));
    }

    private static Map<String, RetainedDisk> disks(View view, TenantArchive archive) {
        return archive.getSpec().retainedVolumes().stream()
                .filter(volume -> volume.retainedOrReleasing() || volume.state() == RetainedVolume.State.RESTORED)
                .flatMap(volume -> RetainedDisks.read(view, volume).stream())
                .collect(Collectors.toMap(disk -> disk.ref().uid(), disk -> disk, (one, same) -> one));
    }

    private void perform(TenantArchive archive, ReleaseGate.Step step) {
        if (step instanceof ReleaseGate.Step.Release release) {
            kube.remover().allowDataDeletion(release.clearance(), VolumeMarks.releasePatch(release.volume()));
        } else if (step instanceof ReleaseGate.Step.HandOver handOver) {
            kube.writer()
                    .patchIfUnchanged(
                            handOver.disk(),
                            VolumeMarks.backInUsePatch(handOver.volume(), handOver.containsSnapshots()));
        } else if (step instanceof ReleaseGate.Step.EraseSecrets erase) {
            kube.remover().remove(erase.clearance());
        } else {
            kube.writer().annotate(archive, MetadataKeys.INSPECT, "release");
        }
    }
}
