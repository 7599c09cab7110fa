package com.example.tenant.drill;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.Verification;
import com.example.tenant.archive.ArchiveVerification;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.RetainedDisks;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.k8s.Kube;
import com.example.tenant.util.FairLimiter;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs drills of a sealed archive while its database volumes are retained, until one passes. Verifications have their
 * own slots, and the RestoreDrill is created only when one is free, so they never delay other drills.
 */
@Shell
public record VerificationStep(Kube kube, Verifications verifications, FairLimiter slots) {

    /** Returns when to run again. */
    public Optional<Instant> run(TenantArchive seen) {
        String name = seen.name();
        Instant now = kube.now();
        List<RestoreDrill> own = seen.getSpec().retained() == null
                ? List.of()
                : kube.caches().of(RestoreDrill.class, name).stream()
                        .filter(Drills::isVerification)
                        .toList();
        Verification state = record(seen, own, now);
        boolean unproven = state != null && state.phase() != Verification.Phase.PASSED && isWanted(seen);
        Instant due = unproven ? verifications.nextTry(requireNonNull(state)) : Instant.MAX;
        RestoreDrill wanted = due.isAfter(now) || isDueForErasure(seen) || otherDrillNeedsNamespace(seen.getSpec())
                ? null
                : Verifications.drill(seen, requireNonNull(state));
        own.stream()
                .filter(drill -> !drill.isMarkedForDeletion() && (wanted == null || !isSame(drill, wanted)))
                .forEach(kube.remover()::discard);
        if (!own.isEmpty()) {
            // The slot stays taken until the drill's copy is deleted.
            slots.acquire(name, true);
        } else if (wanted == null) {
            slots.release(name);
        } else if (slots.acquire(name, false)) {
            kube.writer().create(wanted);
        }
        return Optional.of(due).filter(time -> unproven && time.isAfter(now));
    }

    private @Nullable Verification record(TenantArchive seen, List<RestoreDrill> own, Instant now) {
        Verification known = ArchiveVerification.of(seen).orElse(null);
        if (!isWanted(seen)) {
            Verification result = known == null || known.phase() == Verification.Phase.PENDING ? null : known;
            if (!Objects.equals(result, Archives.state(seen).verification())) {
                kube.writer().change(seen, Archives.withVerification(seen, result));
            }
            return result;
        }
        Verification before = known != null ? known : Verifications.first(seen, now);
        RestoreDrill current = Verifications.drill(seen, before);
        Verification state = own.stream()
                .filter(drill -> before.phase() != Verification.Phase.PASSED
                        && isSame(drill, current)
                        && Drills.phase(drill).ended())
                .findFirst()
                .map(drill -> Verifications.after(drill, seen, before, now))
                .orElse(before);
        TenantArchive written = kube.writer().change(seen, Archives.withVerification(seen, state));
        if (!state.equals(before)) {
            String result = state.condition().message();
            if (state.phase() == Verification.Phase.FAILED) {
                kube.warn(
                        written,
                        Reason.VERIFICATION_FAILED,
                        "the test restore of its backups failed, so its volumes stay retained: " + result);
            } else {
                kube.inform(written, Reason.VERIFICATION_PASSED, result);
            }
        }
        return state;
    }

    private static boolean isSame(RestoreDrill one, RestoreDrill other) {
        return one.name().equals(other.name());
    }

    /** False while an operation uses the archive, or a volume has a claim, as during a removal or an undelete. */
    private boolean isWanted(TenantArchive archive) {
        List<RetainedVolume> volumes = ArchiveVerification.volumesAwaitingVerification(archive.getSpec());
        return !volumes.isEmpty()
                && DatabaseOperations.using(kube.caches(), archive).isEmpty()
                && volumes.stream()
                        .noneMatch(volume -> RetainedDisks.read(kube.caches(), volume)
                                .filter(disk -> disk.claim() != null)
                                .isPresent());
    }

    /** No drill starts then, because it would delay the erasure. */
    private static boolean isDueForErasure(TenantArchive archive) {
        Expiry expiry = Archives.state(archive).expiry();
        return expiry != null
                && expiry.reason() != null
                && expiry.reason() != Expiry.Reason.HELD
                && expiry.reason() != Expiry.Reason.INVALID_DATE;
    }

    /** With a keyless store, all drills of an environment share one namespace, and other drills go first. */
    private boolean otherDrillNeedsNamespace(ArchiveSpec archive) {
        return Scratch.sharedNamespace(archive).isPresent()
                && kube.caches().of(TenantArchive.class, archive.tenant()).stream()
                        .filter(other -> other.environment().equals(archive.environment()))
                        .flatMap(other -> kube.caches().of(RestoreDrill.class, other.name()).stream())
                        .anyMatch(drill -> !Drills.isVerification(drill)
                                && !Drills.phase(drill).ended());
    }
}
