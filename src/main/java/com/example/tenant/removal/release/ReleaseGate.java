package com.example.tenant.removal.release;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RetainedData;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.RetainedDisk;
import com.example.tenant.k8s.Notice;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.erasure.Clocks;
import com.example.tenant.util.Json;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Releases an archive's retained volumes and Secrets. Each step is recorded first, and rechecked after a crash. */
public record ReleaseGate(ReleaseRules rules) {

    public sealed interface Step {
        /** Restores the volume's original reclaim policy. Kubernetes then destroys it, unless that is Retain. */
        record Release(ReleaseClearance clearance, RetainedVolume volume) implements Step {}

        /** Makes it an ordinary volume of the claim that an undelete has made. */
        record HandOver(ObjectRef disk, RetainedVolume volume, boolean containsSnapshots) implements Step {}

        record EraseSecrets(ReleaseClearance clearance) implements Step {}

        record Inspect() implements Step {}
    }

    /**
     * The record to write, and the steps that run only if that write succeeds.
     *
     * @param next when to decide again, if nothing else changes
     */
    public record Decision(
            RetainedData retained,
            List<Step> steps,
            List<Notice> notices,
            @Nullable Instant next) {}

    /**
     * For an archive that has retained something.
     *
     * @param disks by UID; a deleted volume has no entry
     * @param secrets the Secret that contains the archive's kept Secrets; looked up only during an erasure
     */
    public Decision decide(
            TenantArchive archive, Map<String, RetainedDisk> disks, @Nullable ObjectRef secrets, Clocks clocks) {
        RetainedData was = requireNonNull(archive.getSpec().retained());
        var run = new Run(archive, clocks);
        RetainedData retained = was.withVolumes(was.volumes().stream()
                .map(volume -> run.advance(volume, disks.get(volume.uid())))
                .toList());
        if (erasesSecrets(archive.getSpec())) {
            if (secrets == null) {
                retained = retained.withSecrets(was.secrets(), was.secretsLeftOut(), Times.stamp(clocks.later()));
            } else {
                run.steps.add(new Step.EraseSecrets(new ReleaseClearance(secrets, RetainedVolume.Ground.ERASURE)));
            }
        }
        return new Decision(
                retained,
                run.steps.stream().distinct().toList(),
                run.notices,
                run.times.stream().min(Comparator.naturalOrder()).orElse(null));
    }

    public static boolean erasesSecrets(ArchiveSpec archive) {
        return archive.erasingOrErased()
                && !archive.onHold()
                && archive.retained() != null
                && archive.retained().secretsErasedAt() == null;
    }

    private final class Run {
        private final TenantArchive archive;
        private final Clocks clocks;
        private final List<Step> steps = new ArrayList<>();
        private final List<Notice> notices = new ArrayList<>();
        private final List<Instant> times = new ArrayList<>();

        Run(TenantArchive archive, Clocks clocks) {
            this.archive = archive;
            this.clocks = clocks;
        }

        RetainedVolume advance(RetainedVolume volume, @Nullable RetainedDisk disk) {
            boolean marked = disk != null && archive.name().equals(disk.retainedFor());
            if (!volume.retainedOrReleasing() && !(marked && volume.state() == RetainedVolume.State.RESTORED)) {
                return volume;
            }
            if (volume.state() == RetainedVolume.State.RELEASING && !marked) {
                return disk == null || disk.keepsData() ? released(volume) : volume;
            }
            if (disk == null) {
                return lost(volume, RetainedDisk.GONE);
            }
            RetainedDisk.Claim claim = disk.claim();
            if (claim != null && claim.ref().uid().equals(volume.claim().uid())) {
                // The original claim still exists, so the removal has not ended.
                return volume;
            }
            if (disk.retainedFor() != null && !marked) {
                // It was undeleted and removed again before it could be handed over.
                return ended(volume, RetainedVolume.State.RESTORED, null, null);
            }
            Optional<String> loss = disk.lossReason(archive.name());
            if (loss.isPresent()) {
                return lost(volume, loss.get());
            }
            // No backup has an application's data, so a hold must go on guarding the volume itself.
            boolean held = volume.use() == RetainedVolume.Use.APPLICATION
                    && archive.getSpec().onHold();
            if (claim != null && claim.inUse() && !held) {
                steps.add(new Step.HandOver(
                        disk.ref(), volume, archive.getSpec().snapshotVolumes().contains(volume.name())));
                return ended(volume, RetainedVolume.State.RESTORED, null, null);
            }
            return claim == null ? judge(volume, disk) : kept(volume);
        }

        private RetainedVolume judge(RetainedVolume volume, RetainedDisk disk) {
            ReleaseRules.ReleaseStatus status = rules.of(archive, volume, clocks);
            Stream.ofNullable(status.next()).forEach(times::add);
            if (status.awaitsInspection() && MetadataKeys.annotation(archive, MetadataKeys.INSPECT) == null) {
                steps.add(new Step.Inspect());
            }
            if (status.ground() == null) {
                return kept(volume);
            }
            steps.add(new Step.Release(new ReleaseClearance(disk.ref(), status.ground()), volume));
            return ended(volume, RetainedVolume.State.RELEASING, status.ground(), null);
        }

        private static RetainedVolume kept(RetainedVolume volume) {
            return volume.withState(RetainedVolume.State.RETAINED, null, null, null);
        }

        private RetainedVolume released(RetainedVolume volume) {
            notices.add(new Notice(
                    false,
                    Reason.VOLUME_RELEASED,
                    about(volume)
                            + (volume.outlivesRelease()
                                    ? " is released, and remains, since its own reclaim policy is Retain"
                                    : " is destroyed")
                            + " (ground: " + Json.word(requireNonNull(volume.ground())) + ")"));
            return ended(volume, RetainedVolume.State.RELEASED, volume.ground(), null);
        }

        private RetainedVolume lost(RetainedVolume volume, String cause) {
            notices.add(new Notice(true, Reason.VOLUME_LOST, about(volume) + " is no longer retained: " + cause));
            return ended(volume, RetainedVolume.State.LOST, null, cause);
        }

        private RetainedVolume ended(
                RetainedVolume volume,
                RetainedVolume.State state,
                RetainedVolume.@Nullable Ground ground,
                @Nullable String problem) {
            return volume.withState(
                    state, volume.state() == state ? volume.endedAt() : Times.stamp(clocks.later()), ground, problem);
        }

        private static String about(RetainedVolume volume) {
            return "the PersistentVolume " + volume.name() + " of the claim "
                    + volume.claim().name();
        }
    }
}
