package com.example.tenant.vault;

import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.RetentionStatus;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.VaultSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a live archive's vault and keep rules add to its Tenant's conditions. */
public final class VaultHealth {
    /** The workers write the status only now and then, so only this much shows that they are behind. */
    private static final Duration BEHIND = CopyTask.HEARTBEAT.multipliedBy(3);

    private VaultHealth() {}

    /** Why the vault does not have a recent copy, if it does not. */
    public static Optional<Finding> ofVault(TenantArchive vault, Instant now) {
        CopyStatus copy = Locations.copy(vault).orElse(null);
        if (copy != null && copy.problem() != null) {
            return failed(Reason.COPY_FAILING, "the copy to the vault fails: " + copy.problem());
        }
        Optional<String> fault = LastInspection.of(vault).fault();
        if (fault.isPresent()) {
            return failed(Reason.STORE_UNREADABLE, "the operator could not read the vault: " + fault.get());
        }
        if (copy == null || copy.copiedUpTo() == null || copy.newestBackup() == null) {
            Finding first = Finding.pending(
                    ConditionType.VAULT,
                    Reason.COPYING,
                    copy == null
                            ? "no worker has reported yet; see the Deployment " + Names.VAULT_WORKERS
                            : "the first copy to the vault is not complete yet");
            return Optional.of(first.withTimeLimit(Duration.ofDays(1)));
        }
        if (vault.phase() == TenantArchive.Phase.LIVE
                && now.isAfter(CopyTask.copiedUpTo(copy).plus(BEHIND))) {
            return failed(
                    Reason.VAULT_BEHIND,
                    "the vault is known to have only what was stored before " + Times.stamp(CopyTask.copiedUpTo(copy))
                            + "; see the Deployment " + Names.VAULT_WORKERS);
        }
        return Optionals.orEmpty(copy.damage()).stream()
                .findFirst()
                .flatMap(damage -> failed(
                        Reason.ARCHIVE_DAMAGED,
                        "in the first store, " + damage.text()
                                + (copy.hasConflict()
                                        ? "; nothing expires from the vault until you have looked into it; see Planted files in the manual"
                                        : ", so it is not in the vault")))
                .or(() -> Optional.ofNullable(LastInspection.of(vault).last())
                        .map(Inspection::recordProblem)
                        .flatMap(cause -> failed(Reason.RECORD_NOT_WRITTEN, "in the vault, " + cause)));
    }

    private static Optional<Finding> failed(Reason reason, String message) {
        return Optional.of(Finding.failed(ConditionType.VAULT, reason, message));
    }

    /** {@code wanted} is null if the settings name no vault or cannot be resolved. */
    public static List<Finding> of(TenantArchive archive, @Nullable VaultSettings wanted, Instant now) {
        List<Finding> findings = new ArrayList<>();
        Optional.ofNullable(wanted)
                .flatMap(vault -> ArchiveSpecs.vaultRefusal(archive.getSpec(), vault))
                .flatMap(cause -> failed(Reason.VAULT_REFUSED, "backup.vault is refused: " + cause))
                .or(() -> Locations.vault(archive).flatMap(vault -> ofVault(vault, now)))
                .ifPresent(findings::add);
        Locations.views(archive).stream()
                .filter(view -> view.getSpec().retention() != null)
                .flatMap(view -> ofRetention(view).stream())
                .forEach(findings::add);
        return findings;
    }

    private static Optional<Finding> ofRetention(TenantArchive view) {
        RetentionStatus status = Archives.state(view).retention();
        String place = "in " + Locations.title(view) + ", ";
        if (!view.getSpec().inspects()
                || (Locations.of(view).isEmpty() && LastInspection.of(view).neverReachable())) {
            return Optional.of(Finding.failed(
                    ConditionType.RETENTION,
                    Reason.RETENTION_FAILING,
                    place + "nothing expires, because keep needs the operator to read and mark the backups"));
        }
        if (status != null && status.problem() != null) {
            return Optional.of(
                    Finding.failed(ConditionType.RETENTION, Reason.RETENTION_FAILING, place + status.problem()));
        }
        return Optional.ofNullable(status)
                .filter(found -> found.pending() != null)
                .map(found -> Finding.pending(
                        ConditionType.RETENTION,
                        Reason.ERASURE_IMMINENT,
                        place + "the new rule would remove backups, and waits for "
                                + (found.warnedAt() == null
                                        ? "the hold's release"
                                        : "the end of the warning that was given at " + found.warnedAt())));
    }
}
