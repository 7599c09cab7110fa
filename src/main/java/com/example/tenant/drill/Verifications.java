package com.example.tenant.drill;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreDrillSpecBuilder;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.Verification;
import com.example.tenant.archive.ArchiveVerification;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Quantities;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/** Builds a sealed archive's verification drill and reads its result. {@code retry} is the first backoff delay. */
public record Verifications(Duration retry) {
    private static final Duration LONGEST_WAIT = Duration.ofDays(1);
    private static final long BYTES_AN_HOUR = 100L << 30;

    /** Each attempt has a different name, so that no drill's result is recorded twice. */
    static RestoreDrill drill(TenantArchive archive, Verification state) {
        long bytes = ArchiveVerification.volumesAwaitingVerification(archive.getSpec()).stream()
                .flatMap(volume -> Stream.ofNullable(volume.size()))
                .mapToLong(size -> Quantities.value(size).longValue())
                .sum();
        RestoreDrill drill = Drills.of(
                "verification-" + Hashes.of(state.subject()) + Hashes.of(archive.name(), state.subject()) + "-"
                        + (state.failures() + 1),
                archive.tenant(),
                Drills.VERIFICATION,
                RestoreDrillSpecBuilder.builder()
                        .archive(archive.name())
                        .timeout((1 + bytes / BYTES_AN_HOUR) + "h")
                        .build());
        drill.addOwnerReference(archive);
        return drill;
    }

    /** The state before any verification drill has ended. With the basis Verified, the gate's own drill has passed. */
    static Verification first(TenantArchive archive, Instant now) {
        Seal seal = requireNonNull(archive.seal());
        String subject = ArchiveVerification.subject(archive);
        if (seal.basis() != Seal.Basis.VERIFIED) {
            return new Verification(Verification.Phase.PENDING, subject, Times.stamp(now), null, null, 0);
        }
        String reached = seal.end() == null ? null : seal.end().lsn();
        return new Verification(Verification.Phase.PASSED, subject, seal.sealedAt(), reached, null, 0);
    }

    Instant nextTry(Verification state) {
        return state.failures() == 0
                ? Instant.MIN
                : requireNonNullElse(Times.instant(state.at()), Instant.EPOCH)
                        .plus(Times.backoff(retry, state.failures(), LONGEST_WAIT));
    }

    /** The state after a drill has ended. A drill that passed but did not restore everything is a failure. */
    static Verification after(RestoreDrill drill, TenantArchive archive, Verification state, Instant now) {
        RestoreDrill.Outcome outcome = drill.getStatus();
        boolean whole = drill.getSpec().archive().equals(archive.name())
                && drill.getSpec().targetTime() == null
                && (outcome.reached() != null || requireNonNull(archive.seal()).end() == null);
        String at = Times.stamp(now);
        if (outcome.phase() == RestoreDrill.Phase.PASSED && whole) {
            return new Verification(
                    Verification.Phase.PASSED, state.subject(), at, outcome.reached(), null, state.failures());
        }
        String cause = outcome.phase() == RestoreDrill.Phase.FAILED
                ? outcome.message()
                : "the drill did not restore up to the end of the database";
        return new Verification(Verification.Phase.FAILED, state.subject(), at, null, cause, state.failures() + 1);
    }
}
