package com.example.tenant.drill;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.Verification;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.RetainedDisks;
import com.example.tenant.archive.Verified;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.Notice;
import com.example.tenant.util.FairLimiter;
import com.example.tenant.util.Shell;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Restores a sealed archive while the database's volumes are retained, until that has passed once. Verifications have
 * places of their own, and wait for them without a drill, so that any number of them hold up no other drill.
 */
@Shell
public record VerificationStep(Kube kube, Verifications verifications, FairLimiter places) {

    /** Returns when to come again. */
    public Optional<Instant> run(TenantArchive seen) {
        String name = seen.getMetadata().getName();
        Instant now = Instant.now();
        List<RestoreDrill> own = seen.getSpec().retained() == null
                ? List.of()
                : kube.caches().of(RestoreDrill.class, name).stream()
                        .filter(Drills::isVerification)
                        .toList();
        Verification state = record(seen, own, now);
        boolean unproven = state != null && state.phase() != Verification.Phase.PASSED && isWanted(seen);
        Instant due = unproven ? verifications.nextTry(requireNonNull(state)) : Instant.MAX;
        RestoreDrill wanted = due.isAfter(now) || isDueForErasure(seen) || isInTheWay(seen.getSpec())
                ? null
                : Verifications.drill(seen, requireNonNull(state));
        own.stream()
                .filter(drill -> !drill.isMarkedForDeletion() && (wanted == null || !isSame(drill, wanted)))
                .forEach(kube.remover()::discard);
        if (!own.isEmpty()) {
            // It keeps its place until its copy has gone.
            places.acquire(name, true);
        } else if (wanted == null) {
            places.release(name);
        } else if (places.acquire(name, false)) {
            kube.writer().create(wanted);
        }
        return Optional.of(due).filter(time -> unproven && time.isAfter(now));
    }

    private @Nullable Verification record(TenantArchive seen, List<RestoreDrill> own, Instant now) {
        Verification known = Verified.of(seen).orElse(null);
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
            boolean failed = state.phase() == Verification.Phase.FAILED;
            kube.events()
                    .record(
                            written,
                            new Notice(
                                    failed,
                                    failed ? "VerificationFailed" : "VerificationPassed",
                                    (failed ? "its backups did not bring the database back, so its volumes stay: " : "")
                                            + state.condition().message()));
        }
        return state;
    }

    private static boolean isSame(RestoreDrill one, RestoreDrill other) {
        return one.getMetadata().getName().equals(other.getMetadata().getName());
    }

    /** While a volume has its claim, the removal has not ended or an undelete has begun. */
    private boolean isWanted(TenantArchive archive) {
        List<RetainedVolume> volumes = Verified.awaitedBy(archive.getSpec());
        return !volumes.isEmpty()
                && volumes.stream()
                        .noneMatch(volume -> RetainedDisks.read(kube.caches(), volume)
                                .filter(disk -> disk.claim() != null)
                                .isPresent());
    }

    /** The erasure would wait for it. */
    private static boolean isDueForErasure(TenantArchive archive) {
        Expiry expiry = Archives.state(archive).expiry();
        return expiry != null
                && expiry.reason() != null
                && expiry.reason() != Expiry.Reason.HELD
                && expiry.reason() != Expiry.Reason.INVALID_DATE;
    }

    /** All drills of a keyless store's environment take turns in one namespace. */
    private boolean isInTheWay(ArchiveSpec archive) {
        return DrillObjects.sharedNamespace(archive).isPresent()
                && kube.caches().of(TenantArchive.class, archive.tenant()).stream()
                        .filter(other -> other.getSpec().environment().equals(archive.environment()))
                        .flatMap(other -> kube
                                .caches()
                                .of(RestoreDrill.class, other.getMetadata().getName())
                                .stream())
                        .anyMatch(drill -> !Drills.isVerification(drill)
                                && !Drills.phase(drill).ended());
    }
}
