package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.DatabaseOperation.Step;
import com.example.tenant.api.DrillConfig;
import com.example.tenant.api.Move;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.FailedTry;
import com.example.tenant.cnpg.JobResult;
import com.example.tenant.cnpg.PodLogs;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.database.CatchUp;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.LoginSecrets;
import com.example.tenant.database.Passwords;
import com.example.tenant.drill.Scratch;
import com.example.tenant.k8s.Kube;
import com.example.tenant.maintenance.Rollouts;
import com.example.tenant.maintenance.VolumeGauges;
import com.example.tenant.restore.ClusterRestore;
import com.example.tenant.restore.RestoreCheck;
import com.example.tenant.restore.RestoreSource;
import com.example.tenant.restore.RestoreState;
import com.example.tenant.restore.WalFlush;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.settings.Image;
import com.example.tenant.settings.Installation;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Quantities;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.Initdb;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Prepares the volumes of a rewind, a replacement or a change of storage in a scratch namespace: restores a copy, checks it, and backs it up into the next archive.
 * It changes nothing of the running database. A step that cannot succeed throws a {@link Problem}.
 */
@Shell
public record CopyPreparation(
        Kube kube,
        CopyProvisioning provisioning,
        ClusterRestore restore,
        Passwords passwords,
        Rollouts rollouts,
        Installation.GateTimeouts timeouts) {
    /** No watch reports pods. */
    private static final Duration POLL = Duration.ofSeconds(1);

    private static final long BYTES_AN_HOUR = 100L << 30;

    Progress advance(OperationInputs inputs, DatabaseOperation operation) {
        Step step = operation.getStatus().step();
        if (step != Step.WAITING && step != Step.PREPARED) {
            inputs.context().recheckIn(POLL);
            requireInTime(inputs, operation);
        }
        return switch (step) {
            case WAITING -> admit(inputs, operation);
            case PROVISIONING -> provisioning.advance(inputs, operation);
            case RESTORING -> restoring(operation);
            case CHECKING -> checking(inputs, operation);
            case BACKING_UP -> backingUp(operation);
            case PREPARED -> prepared(inputs, operation);
            case CATCHING_UP -> catchingUp(inputs, operation);
        };
    }

    /** Each step gets the drill's timeout, or else an hour and another for each 100 GiB. */
    private void requireInTime(OperationInputs inputs, DatabaseOperation operation) {
        DrillConfig drill = inputs.settings().drill();
        Quantity size = inputs.source(operation.getSpec())
                .map(source -> source.getSpec().storage().size())
                .orElse(inputs.settings().size());
        Duration usual = Duration.ofHours(1 + Quantities.value(size).longValue() / BYTES_AN_HOUR);
        Duration limit = drill == null || drill.timeout() == null
                ? usual
                : Collections.max(List.of(usual, Times.duration(drill.timeout())));
        if (kube.now().isAfter(operation.getStatus().began().plus(limit))) {
            throw failed("it timed out after " + Times.text(limit) + ", while it "
                    + operation.getStatus().message());
        }
    }

    private Progress admit(OperationInputs inputs, DatabaseOperation operation) {
        DatabaseOperation.Spec spec = operation.getSpec();
        Instant graceEnds = Times.created(operation)
                .plus(
                        spec.type() == DatabaseOperation.Type.REPLACEMENT
                                ? inputs.rules().gracePeriod()
                                : Duration.ZERO);
        if (kube.now().isBefore(graceEnds)) {
            inputs.context().recheckAt(graceEnds);
            return new Progress(
                    operation.getStatus(), Reason.REPLACING, "waits until the grace period ends at " + graceEnds);
        }
        var timing = new Timing(rollouts, inputs, operation);
        Optional<Progress> waiting = spec.storage() == null
                ? Optional.empty()
                : timing.instances()
                        .or(() -> spec.staged() ? timing.window() : Optional.empty())
                        .or(timing::turn);
        return waiting.orElseGet(() -> {
            Stream.ofNullable(spec.storage())
                    .forEach(storage -> requireRoom(inputs.running(), requireNonNull(storage.size())));
            String namespace =
                    Scratch.sharedNamespace(inputs.archive().getSpec()).orElse(Scratch.nameFor(operation));
            return next(operation.getStatus().withScratchNamespace(namespace), Step.PROVISIONING, "begins");
        });
    }

    /** If the metrics cannot be read, the restore itself shows whether the data fits. */
    private static void requireRoom(Cluster running, Quantity size) {
        VolumeGauges.readOnce(running).ifPresent(usage -> {
            long used =
                    usage.databaseBytes() + (Json.tree(running.getSpec()).has(ExtraVolumes.WAL) ? 0 : usage.walBytes());
            if (used > Quantities.value(size).longValue() / 10 * 9) {
                throw failed("the data takes " + Quantities.text("storage", BigDecimal.valueOf(used))
                        + ", which is more than 90% of " + size + "; write a larger size");
            }
        });
    }

    private Cluster copy(DatabaseOperation operation) {
        Scratch scratch = scratch(operation);
        return kube.caches()
                .find(Cluster.class, scratch.namespace(), operation.getSpec().clusterName())
                .filter(scratch::owns)
                .orElseThrow(() -> failed("someone deleted the prepared copy"));
    }

    static Scratch scratch(DatabaseOperation operation) {
        return new Scratch(requireNonNull(operation.getStatus().scratchNamespace()), operation);
    }

    private TenantArchive nextArchive(DatabaseOperation operation) {
        String name = requireNonNull(operation.getStatus().to());
        return kube.caches()
                .find(TenantArchive.class, name)
                .orElseThrow(() -> failed("someone deleted the archive " + name));
    }

    private Progress restoring(DatabaseOperation operation) {
        DatabaseOperation.State state = operation.getStatus();
        Cluster copy = copy(operation);
        RestoreState restored = restore.state(copy, List.of());
        if (restored.failed()) {
            throw failed("the restore failed: " + FailedTry.withoutPod(restored.message()));
        }
        if (restored.phase() == RestoreState.Phase.COMPLETE) {
            TenantArchive next = nextArchive(operation);
            // The running Cluster's status goes on showing the old system for a moment after the switch.
            kube.writer()
                    .change(
                            next,
                            Archives.withSpec(
                                    next,
                                    next.getSpec().withSystemID(copy.getStatus().getSystemID())));
            return next(state, Step.CHECKING, "checks the copy");
        }
        ClusterFacts facts = ClusterFacts.of(copy);
        if (facts.phase() == ClusterPhase.DISK_FULL) {
            throw failed("the data does not fit the new volumes; write a larger size");
        }
        if (kube.now().isAfter(state.began().plus(timeouts.restart()))
                && OperationObjects.serverPods(ClusterObjects.of(kube.live(), facts)).stream()
                        .allMatch(pod -> "Pending".equals(pod.getStatus().getPhase()))) {
            throw failed("the copy did not start within " + Times.text(timeouts.restart()) + ": "
                    + new PodLogs(kube).whyNotReady(facts).orElse(facts.phaseText()));
        }
        return new Progress(
                state, Reason.PREPARING, "restores a copy beside the database (" + restored.message() + ")");
    }

    private Progress checking(OperationInputs inputs, DatabaseOperation operation) {
        Cluster copy = copy(operation);
        ArchiveSpec next = nextArchive(operation).getSpec();
        ArchiveSpec.Held first = next.databases().get(0);
        RestoreFrom request = operation.getSpec().restoreFrom();
        List<String> databases =
                inputs
                        .source(operation.getSpec())
                        .map(source -> source.getSpec().databases())
                        .orElse(List.of(first))
                        .stream()
                        .map(ArchiveSpec.Held::name)
                        .toList();
        JobResult check = JobResult.of(
                kube,
                RestoreCheck.of(
                        scratch(operation).metadata("check"),
                        copy,
                        databases,
                        request != null && request.hasTarget(),
                        null,
                        first.owner(),
                        BootstrapPlan.ownerSecret(copy)));
        check.failure().ifPresent(cause -> {
            throw failed("the check failed: " + RestoreCheck.explained(cause, copy));
        });
        // A snapshot cannot leave the scratch namespace, so the first one is taken after the switch.
        return check.succeeded()
                ? next(
                        operation.getStatus(),
                        next.method() == BackupConfig.Method.PLUGIN ? Step.BACKING_UP : Step.PREPARED,
                        "backs the copy up")
                : new Progress(operation.getStatus(), Reason.PREPARING, "checks the copy");
    }

    private Progress backingUp(DatabaseOperation operation) {
        Scratch scratch = scratch(operation);
        Backup wanted = new BackupRequest(
                        nextArchive(operation).getSpec(), ClusterFacts.of(copy(operation)), "first", "")
                .toBackup(kube.now());
        wanted.setMetadata(scratch.metadata("first"));
        wanted.getMetadata().getLabels().put(Cnpg.CLUSTER, operation.getSpec().clusterName());
        BackupFacts backup = BackupFacts.of(
                kube.caches()
                        .find(Backup.class, scratch.namespace(), "first")
                        .orElseGet(() -> kube.writer().create(wanted)),
                List.of());
        if (backup.failed()) {
            throw failed("the copy cannot be backed up: "
                    + new PodLogs(kube)
                            .latestStoreError(ClusterFacts.of(copy(operation)))
                            .orElse(backup.error()));
        }
        return backup.completed()
                ? next(operation.getStatus(), Step.PREPARED, "is prepared")
                : new Progress(operation.getStatus(), Reason.PREPARING, "backs the copy up");
    }

    private Progress prepared(OperationInputs inputs, DatabaseOperation operation) {
        var timing = new Timing(rollouts, inputs, operation);
        Optional<Progress> waiting = operation.type() == DatabaseOperation.Type.STORAGE
                ? timing.instances().or(timing::window)
                : Optional.empty();
        return waiting.orElseGet(() -> operation.getSpec().standby()
                ? next(operation.getStatus(), Step.CATCHING_UP, "lets the standby catch up")
                : stop(inputs, operation));
    }

    /** Clients wait while the standby replays its last WAL, so it gets as close as it can before they do. */
    private Progress catchingUp(OperationInputs inputs, DatabaseOperation operation) {
        JobResult result = new WalFlush(kube)
                .switchSegment(inputs.archive(), inputs.running(), operation.uid() + " before the stop");
        Scratch scratch = scratch(operation);
        Job started = kube.caches().get(Job.class, scratch.namespace(), "catch-up");
        if (started != null) {
            result = new JobResult(kube.live(), started);
        } else if (result.succeeded()) {
            // If the Job's pod has gone, only this head start is lost.
            String lsn = WalSegment.lsnText(WalSegment.lsn(result.output()).orElse(0));
            result = JobResult.of(
                    kube,
                    CatchUp.to(
                            lsn,
                            operation.type() == DatabaseOperation.Type.STORAGE,
                            scratch.metadata("catch-up"),
                            copy(operation)));
        }
        result.failure().ifPresent(cause -> {
            throw failed(cause.equals(CatchUp.UNLOGGED) ? cause : "the standby cannot catch up: " + cause);
        });
        return started != null && result.succeeded()
                ? stop(inputs, operation)
                : new Progress(operation.getStatus(), Reason.PREPARING, "lets the standby catch up");
    }

    private Progress stop(OperationInputs inputs, DatabaseOperation operation) {
        Move move = inputs.archive().getSpec().move();
        if (move != null && move.switching()) {
            return new Progress(operation.getStatus(), Reason.PREPARING, "waits for " + move.title());
        }
        boolean fromVolumes = Optionals.isTrue(operation.getStatus().fromVolumes());
        TenantArchive source = inputs.source(operation.getSpec()).orElse(null);
        ImmutableSettings after =
                inputs.after(operation.getSpec(), source == null ? null : RestoreSource.of(source), fromVolumes);
        if (!fromVolumes) {
            // The settings may have changed since the copy was made.
            Cluster copy = copy(operation);
            ObjectNode spec = Json.tree(copy.getSpec());
            Image image = ImmutableSettings.imageOf(copy);
            Initdb first = BootstrapPlan.firstDatabase(copy.getSpec());
            after = after.withVolumes(ImmutableSettings.sizeOf(copy), ExtraVolumes.classOf(spec.path("storage")), spec)
                    .withImage(after.image().canReplace(image) ? after.image() : image)
                    .withFirst(new ArchiveSpec.Held(first.getDatabase(), first.getOwner()));
        }
        Cluster desired = new SwitchedCluster(kube, inputs, operation).desired(after, source, nextArchive(operation));
        kube.applier().refusal(Json.copy(desired), null).ifPresent(cause -> {
            throw failed("the Cluster would be refused after the switch: " + cause);
        });
        if (operation.type() == DatabaseOperation.Type.REPLACEMENT) {
            passwords.ensureAll(
                    inputs.context(),
                    inputs.settings(),
                    after.first(),
                    inputs.archive().getSpec().adoption() == null
                            ? LoginSecrets.supplied(inputs.settings())
                            : LoginSecrets.suppliedForAdopted(inputs.running(), inputs.settings(), after.first()));
        }
        DeletionRules rules = inputs.rules();
        DatabaseOperation.Plan plan =
                SwitchPlans.ofVolumes(inputs.running(), desired, kube.applier().patchFor(desired, inputs.running()));
        return Progress.stop(
                operation.getStatus(),
                plan.withKeepBackupsFor(rules.keepBackupsFor())
                        .withKeepVolumesFor(rules.volumes().keepFor()),
                kube.now());
    }

    private Progress next(DatabaseOperation.State state, Step step, String text) {
        return new Progress(state.enter(step, kube.now()), Reason.PREPARING, text);
    }

    static Problem failed(String cause) {
        return new Problem(Reason.OPERATION_FAILED, cause);
    }
}
