package com.example.tenant.operation;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.backup.BackupProgress;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.CnpgVersion;
import com.example.tenant.cnpg.CnpgVersions;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.drill.Drills;
import com.example.tenant.k8s.Kube;
import com.example.tenant.maintenance.BackupValidation;
import com.example.tenant.maintenance.Rollouts;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.gate.BackupFlaws;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Image;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.barmancloud.v1.ObjectStore;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Rehearses an upgrade in a drill, and takes the old version's final backup, while the database serves. */
@Shell
public record UpgradePreparation(Kube kube, Rollouts rollouts) {
    private static final Duration POLL = Duration.ofSeconds(5);

    Progress advance(OperationInputs inputs, DatabaseOperation operation) {
        DatabaseOperation.State state = operation.getStatus();
        if (state.step() != DatabaseOperation.Step.WAITING) {
            return backUp(inputs, operation);
        }
        var timing = new Timing(rollouts, inputs, operation);
        return timing.instances()
                .or(() -> rehearse(inputs, operation)
                        .map(what -> new Progress(state, Reason.REHEARSING, "is being rehearsed: " + what)))
                .or(timing::window)
                .or(timing::turn)
                .orElseGet(() -> {
                    // Clients wait for the new version's first backup, so a store from before the fast defaults gets
                    // them now.
                    kube.caches()
                            .find(
                                    ObjectStore.class,
                                    operation.getSpec().namespace(),
                                    operation.getSpec().clusterName())
                            .ifPresent(store -> kube.writer().annotate(store, MetadataKeys.FAST_DEFAULTS, "true"));
                    return new Progress(
                            state.enter(DatabaseOperation.Step.BACKING_UP, kube.now()),
                            Reason.BACKING_UP,
                            "takes a final backup");
                });
    }

    /** Returns what the rehearsal waits for, or empty if it passed. Throws a {@link Problem} if the drill failed. */
    private Optional<String> rehearse(OperationInputs inputs, DatabaseOperation operation) {
        String name = "upgrade-" + Hashes.of(operation.getSpec().clusterUID()) + Hashes.of(operation.uid());
        RestoreDrill drill = kube.caches().get(RestoreDrill.class, name);
        if (drill == null) {
            new CnpgVersions(kube.live())
                    .whyUnsupported(
                            inputs.facts(),
                            CnpgVersion::undoesFailedUpgrades,
                            "1.27.4, 1.28.2 or later, which can roll back a failed upgrade")
                    .ifPresent(lack -> {
                        throw new Problem(
                                Reason.CHANGE_REFUSED, operation.getSpec().title() + " is refused: " + lack);
                    });
            if (backups(inputs).newestValid().isEmpty()) {
                return Optional.of("waiting for a valid backup");
            }
            RestoreDrill.Spec spec = Drills.spec(
                            inputs.archive().name(), null, inputs.settings().drill())
                    .withUpgrade(upgradeOfCopy(inputs.settings()));
            kube.writer().create(Drills.of(name, operation.getSpec().tenant(), Drills.UPGRADE, spec));
        } else if (Drills.phase(drill) == RestoreDrill.Phase.FAILED) {
            throw new Problem(
                    Reason.REHEARSAL_FAILED,
                    "the database is untouched, because the drill " + name + " failed: "
                            + drill.getStatus().message()
                            + "; fix the cause, then delete the RestoreDrill to try again");
        }
        return drill != null && Drills.phase(drill) == RestoreDrill.Phase.PASSED
                ? Optional.empty()
                : Optional.of("in the drill " + name);
    }

    /** Omits the sizing parameters: the rehearsal's copy is small, and already has the limits that a restore needs. */
    private static RestoreDrill.Upgrade upgradeOfCopy(DatabaseSettings settings) {
        Map<String, String> parameters = new TreeMap<>(settings.parameters());
        String sizing = ".*_(buffers|mem)|huge_page.*|max_.*_(workers|processes|senders|transactions?)|max_connections";
        parameters.keySet().removeIf(name -> name.matches(sizing));
        return new RestoreDrill.Upgrade(
                settings.image().name(), settings.image().catalog(), parameters);
    }

    private BackupFlaws backups(OperationInputs inputs) {
        return BackupValidation.of(kube.caches(), inputs.running(), inputs.archive(), kube.now());
    }

    private Progress backUp(OperationInputs inputs, DatabaseOperation operation) {
        DatabaseOperation.State state = operation.getStatus();
        BackupFlaws judge = backups(inputs);
        var wanted =
                new BackupRequest(inputs.archive().getSpec(), judge.cluster(), "final", "before:" + operation.uid());
        BackupProgress progress = wanted.progress(judge.inventory());
        if (progress.attempts().isEmpty()) {
            kube.writer().create(wanted.toBackup(kube.now()));
        }
        BackupFacts backup = progress.ended().orElse(null);
        if (backup == null || (backup.completed() && !backup.snapshots().isEmpty() && backup.clusterUid() == null)) {
            inputs.context().recheckIn(POLL);
            return new Progress(state, Reason.BACKING_UP, "takes a final backup");
        }
        if (!judge.isSound(backup)) {
            throw new Problem(
                    Reason.OPERATION_FAILED,
                    "the final Backup " + backup.name() + " is not valid: " + judge.flawOf(backup));
        }
        Image image = inputs.settings().image();
        var archives = new NextArchive(kube, inputs, operation);
        TenantArchive planned = archives.planned(
                ImmutableSettings.forExisting(inputs.running(), inputs.archive().getSpec(), inputs.settings())
                        .withImage(image));
        return archives.ensure(planned)
                .map(next -> SwitchPlans.ofUpgrade(inputs.running(), next, image)
                        .withKeepBackupsFor(inputs.rules().keepBackupsFor())
                        .withBackup(backup.name())
                        .withBackupSeconds(Duration.between(backup.createdAt(), backup.endedAt())
                                .toSeconds())
                        .withWritesBeforeBackup(Optionals.isTrue(
                                inputs.settings().maintenance().approval().writesBeforeBackup())))
                .map(plan -> Progress.stop(state, plan, kube.now()))
                .orElseGet(() -> new Progress(state.withTo(planned.name()), Reason.BACKING_UP, "takes a final backup"));
    }
}
