package com.example.tenant.removal.release;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.RetainedData;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.Verification;
import com.example.tenant.archive.ArchiveVerification;
import com.example.tenant.archive.Holds;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.erasure.Clocks;
import com.example.tenant.util.DurationFormat;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import com.example.tenant.vault.VaultHealth;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How long one retained volume stays, according to its archive alone. The first rule that applies decides. */
public final class ReleaseRules {

    private static final String UNTIL_ERASURE = "until the archive is erased, because ";

    private static final ReleaseStatus AWAITS_INSPECTION =
            new ReleaseStatus(null, "until the store has been inspected once more", null, true, true);

    private final boolean needsVerification;

    /**
     * Whether one volume is due for release.
     *
     * @param ground why it is released; null while it stays
     * @param stays until when it stays, for messages; empty once it is due
     * @param next when this status changes through time alone
     * @param backedUp whether a restore has shown that the backups have all its data
     * @param awaitsInspection whether it waits only for a new inspection of the store
     */
    public record ReleaseStatus(
            RetainedVolume.@Nullable Ground ground,
            String stays,
            @Nullable Instant next,
            boolean backedUp,
            boolean awaitsInspection) {
        private static ReleaseStatus kept(String until) {
            return new ReleaseStatus(null, until, null, false, false);
        }

        private static ReleaseStatus due(RetainedVolume.Ground ground, boolean backedUp) {
            return new ReleaseStatus(ground, "", null, backedUp, false);
        }
    }

    public ReleaseRules() {
        this(true);
    }

    /** Without verification, for the test that shows that verification is needed. */
    ReleaseRules(boolean needsVerification) {
        this.needsVerification = needsVerification;
    }

    public ReleaseStatus of(TenantArchive archive, RetainedVolume volume, Clocks clocks) {
        ArchiveSpec spec = archive.getSpec();
        Seal seal = spec.seal();
        if (spec.onHold()) {
            return ReleaseStatus.kept("while it is held by " + Holds.names(spec));
        }
        if (spec.erasingOrErased()) {
            return ReleaseStatus.due(RetainedVolume.Ground.ERASURE, false);
        }
        if (seal == null) {
            return ReleaseStatus.kept("until the removal has ended");
        }
        if (spec.mayHaveData() && Holds.mayApply(archive)) {
            return ReleaseStatus.kept("until its store has been read, since a hold may be marked there");
        }
        if (spec.snapshotVolumes().contains(volume.name())) {
            return ReleaseStatus.kept(UNTIL_ERASURE + "its snapshots may live inside it");
        }
        if (MetadataKeys.listed(archive, MetadataKeys.DESTROY_VOLUMES).contains(volume.uid())) {
            return ReleaseStatus.due(RetainedVolume.Ground.GIVEN_UP, false);
        }
        if (volume.use() == RetainedVolume.Use.STANDBY) {
            return ReleaseStatus.due(RetainedVolume.Ground.STANDBY, true);
        }
        if (volume.use() == RetainedVolume.Use.APPLICATION) {
            return ReleaseStatus.kept(UNTIL_ERASURE + "no backup has an application's data");
        }
        RetainedData retained = requireNonNull(spec.retained());
        Instant date = Optional.ofNullable(Times.instant(retained.since()))
                .flatMap(since -> DurationFormat.CALENDAR.after(since, retained.keepVolumesFor()))
                .orElse(null);
        if (date == null) {
            return ReleaseStatus.kept(UNTIL_ERASURE + "spec.retained has no time that can be read");
        }
        boolean early = clocks.earlier().isBefore(date);
        if (Optionals.isTrue(volume.waived())) {
            return early
                    ? new ReleaseStatus(null, "until " + date + "; its backup was waived", date, false, false)
                    : ReleaseStatus.due(RetainedVolume.Ground.WAIVED, false);
        }
        Optional<String> unproven = unproven(archive, seal, volume, date);
        if (unproven.isPresent()) {
            return ReleaseStatus.kept(unproven.get());
        }
        if (!early) {
            return ifStillInStore(archive, RetainedVolume.Ground.VERIFIED, clocks);
        }
        return MetadataKeys.listed(archive, MetadataKeys.RELEASE_VOLUMES).contains(volume.uid())
                ? ifStillInStore(archive, RetainedVolume.Ground.RELEASED_EARLY, clocks)
                : new ReleaseStatus(null, "until " + date, date, true, false);
    }

    /** Until when the volume stays, if it may contain data that no backup has. */
    private Optional<String> unproven(TenantArchive archive, Seal seal, RetainedVolume volume, Instant date) {
        if (seal.end() == null || !seal.clearedUIDs().contains(volume.claim().uid())) {
            return Optional.of(UNTIL_ERASURE + "no WAL archive is known to have its last commits");
        }
        if (Optionals.isTrue(seal.unloggedTables())) {
            return Optional.of(UNTIL_ERASURE + "no backup has the rows of its unlogged tables");
        }
        Verification verification = ArchiveVerification.of(archive).orElse(null);
        if (!needsVerification || (verification != null && verification.phase() == Verification.Phase.PASSED)) {
            return Optional.empty();
        }
        return Optional.of(
                verification != null && verification.phase() == Verification.Phase.FAILED
                        ? "until a verification passes or the archive is erased; the last one failed: "
                                + verification.cause()
                        : "until the archive is verified, and at least until " + date);
    }

    /** Checks the store again, because days may have passed since the verification. */
    private static ReleaseStatus ifStillInStore(TenantArchive archive, RetainedVolume.Ground ground, Clocks clocks) {
        Optional<ReleaseStatus> forVault = Locations.vault(archive).flatMap(vault -> awaitedFromVault(vault, clocks));
        if (forVault.isPresent()) {
            return forVault.get();
        }
        LastInspection inspected = LastInspection.of(archive);
        if (!inspected.authoritative()) {
            return ReleaseStatus.due(ground, true);
        }
        if (inspected.last() != null && !inspected.restoresEverything()) {
            return ReleaseStatus.kept("until the store has the whole archive again: "
                    + inspected
                            .fault()
                            .orElseGet(() -> String.join(
                                    ", ", inspected.contents().orElseThrow().problems())));
        }
        return clocks.isWithin(LastInspection.MAX_AGE, inspected.at())
                ? ReleaseStatus.due(ground, true)
                : AWAITS_INSPECTION;
    }

    /** Empty if the vault has just been seen to have the sealed backup, and the WAL up to the database's last record. */
    private static Optional<ReleaseStatus> awaitedFromVault(TenantArchive vault, Clocks clocks) {
        LastInspection inspected = LastInspection.of(vault);
        Seal seal = requireNonNull(vault.seal());
        boolean hasBackup = seal.backupID() == null
                || inspected
                        .contents()
                        .flatMap(found -> found.baseBackup(seal.backupID()))
                        .isPresent();
        if (hasBackup
                && Locations.copy(vault).filter(CopyStatus::hasConflict).isEmpty()
                && inspected.restoresEverything()
                && inspected.newestWal().compareTo(requireNonNull(seal.end()).segment()) >= 0) {
            return Optional.of(AWAITS_INSPECTION)
                    .filter(any -> !clocks.isWithin(LastInspection.MAX_AGE, inspected.at()));
        }
        return Optional.of(ReleaseStatus.kept("until the vault has the whole archive"
                + VaultHealth.ofVault(vault, clocks.earlier())
                        .map(finding -> ": " + finding.message())
                        .orElse("")));
    }
}
