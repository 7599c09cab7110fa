package com.example.tenant.removal.gate;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides a removal's next step from its arguments alone. The evidence is read again before every step, including each
 * Cluster's deletion. So a removal resumes safely after a crash, and stops if a backup disappears.
 */
public final class Gate {
    public static final String DELETING_NAMESPACES = "deleting namespaces";

    /** The prefix of the purpose of each Backup that the gate takes. */
    public static final String BACKUP_PURPOSE = "gate:";

    private final Installation.GateTimeouts timeouts;
    private final Set<BackupRule> rules;
    private final boolean preview;

    public Gate(Installation.GateTimeouts timeouts) {
        this(timeouts, EnumSet.allOf(BackupRule.class));
    }

    /** With fewer rules, for the tests that show that each rule is needed. */
    Gate(Installation.GateTimeouts timeouts, Set<BackupRule> rules) {
        this(timeouts, rules, false);
    }

    /** Uses each archive's last inspection instead of waiting for a new one. Never act on its decisions. */
    public static Gate forPreview(Installation.GateTimeouts timeouts) {
        return new Gate(timeouts, EnumSet.allOf(BackupRule.class), true);
    }

    private Gate(Installation.GateTimeouts timeouts, Set<BackupRule> rules, boolean preview) {
        this.preview = preview;
        this.timeouts = timeouts;
        this.rules = rules;
    }

    /** For a removal with no earlier failed read or write. */
    public Decision decide(Removal removal, Evidence evidence, Instant now) {
        return decide(removal, evidence, now, now);
    }

    /** {@code faultSince} is when the evidence was first incomplete, if it still is. */
    public Decision decide(Removal removal, Evidence evidence, Instant faultSince, Instant now) {
        if (!evidence.readFailures().isEmpty()) {
            return blockedByReadFailures(removal, evidence, faultSince, now);
        }
        var verdict = new BackupVerdict(rules, removal, evidence, now);
        var scope = new RemovalScope(removal, evidence, verdict);
        List<Block> blocks = new ArrayList<>(scope.blocks());
        if (!removal.committed()) {
            removal.targets().stream()
                    .filter(target -> target.rules().protect())
                    .forEach(target -> blocks.add(
                            new Block(Reason.PROTECTED, "Namespace " + target.namespace(), "it is protected")));
        }
        if (!blocks.isEmpty()) {
            return new Decision(Decision.State.IDLE, "blocked", unsealAndLetClientsIn(scope.candidates()), blocks);
        }
        if (!removal.committed() && now.isBefore(removal.startsAt())) {
            return new Decision(
                    Decision.State.IDLE, gracePeriod(removal), unsealAndLetClientsIn(scope.candidates()), List.of());
        }
        Map<DatabaseEvidence, DatabaseProgress> progressOfEach = new LinkedHashMap<>();
        for (DatabaseEvidence database : scope.candidates()) {
            var store = new StoreCheck(database, removal, preview, timeouts, now);
            var gate = new DatabaseGate(database, removal, evidence, verdict, store, timeouts, now);
            progressOfEach.put(database, gate.progress());
        }
        return backUp(progressOfEach)
                .or(() -> seal(removal, evidence, progressOfEach, now))
                .orElseGet(() -> removal.committed()
                        ? Teardown.next(removal, evidence, timeouts, now)
                        : new Decision(
                                Decision.State.DELETING,
                                "passing the point of no return",
                                List.of(new Action.Commit()),
                                List.of()));
    }

    /** Lets clients back in after a lasting fault. Needs the archives, because a sealed one must be unsealed first. */
    public List<Action> letClientsInAfterFault(Removal removal, Evidence evidence, Block fault, Instant now) {
        List<Action> actions = new ArrayList<>();
        for (Removal.Target target : removal.targets()) {
            for (ClusterFacts cluster : evidence.clustersOf(target)) {
                if (evidence.archivesRead()
                        && cluster.gate().shutOut() != null
                        && !cluster.ref().deleting()) {
                    Lineage.archiveOf(evidence.archives(), cluster)
                            .flatMap(Gate::unseal)
                            .ifPresent(actions::add);
                    actions.add(BackupAttempts.letClientsInAfterFailure(
                            cluster, fault.reason(), fault.cause(), timeouts, now));
                }
            }
        }
        return actions;
    }

    public static String gracePeriod(Removal removal) {
        return "everything keeps running until the grace period ends at " + Times.stamp(removal.startsAt());
    }

    /** The actions that undo the gate's changes to a database that is no longer to be removed. */
    public static List<Action> callOff(ClusterFacts cluster, @Nullable TenantArchive archive) {
        List<Action> actions = new ArrayList<>();
        if (archive != null && !cluster.ref().deleting()) {
            unseal(archive).ifPresent(actions::add);
        }
        if (!cluster.gate().equals(GateState.UNTOUCHED)) {
            actions.add(new Action.CallOff(cluster));
        }
        return actions;
    }

    /** A brief fault must not restart a database, but a lasting one must not keep its clients shut out. */
    private Decision blockedByReadFailures(Removal removal, Evidence evidence, Instant faultSince, Instant now) {
        var fault = new Block(
                Reason.EVIDENCE_UNAVAILABLE,
                "Deletion is blocked because resources could not be read",
                String.join("; ", evidence.readFailures()));
        return new Decision(
                Decision.State.IDLE,
                "blocked",
                now.isAfter(faultSince.plus(timeouts.restart()))
                        ? letClientsInAfterFault(removal, evidence, fault, now)
                        : List.of(),
                List.of(fault));
    }

    /** Empty once every database has passed. Clients are shut out only while every database's backups are proven. */
    private static Optional<Decision> backUp(Map<DatabaseEvidence, DatabaseProgress> progressOfEach) {
        DatabaseProgress last = progressOfEach.values().stream()
                .min(Comparator.comparing(DatabaseProgress::stage))
                .orElse(null);
        if (last == null || last.stage() == DatabaseProgress.Stage.PASSED) {
            return Optional.empty();
        }
        boolean allProven = last.stage().compareTo(DatabaseProgress.Stage.PROVEN) >= 0;
        List<Action> actions = new ArrayList<>();
        progressOfEach.forEach((database, progress) -> {
            boolean ahead = allProven
                    ? progress.stage() == DatabaseProgress.Stage.PASSED
                    : progress.stage().compareTo(DatabaseProgress.Stage.PROVEN) >= 0;
            List<Action> own = ahead ? List.of() : progress.actions();
            if (!allProven) {
                // Unseal the archive before clients return, so that no commit is newer than a seal.
                boolean letsClientsIn = own.stream().anyMatch(Action.LetClientsIn.class::isInstance);
                if (letsClientsIn) {
                    unseal(database.archive()).ifPresent(actions::add);
                } else {
                    actions.addAll(unsealAndLetClientsIn(List.of(database)));
                }
            }
            actions.addAll(own);
        });
        boolean busy = progressOfEach.values().stream()
                        .anyMatch(progress -> progress.stage() == DatabaseProgress.Stage.PROVING)
                || allProven;
        List<Block> blocks = progressOfEach.values().stream()
                .flatMap(progress -> Stream.ofNullable(progress.block()))
                .toList();
        return Optional.of(
                new Decision(busy ? Decision.State.BACKING_UP : Decision.State.IDLE, last.step(), actions, blocks));
    }

    private static Optional<Decision> seal(
            Removal removal, Evidence evidence, Map<DatabaseEvidence, DatabaseProgress> progressOfEach, Instant now) {
        List<Action> actions = new ArrayList<>();
        progressOfEach.values().forEach(progress -> actions.addAll(progress.actions()));
        if (actions.isEmpty()) {
            removal.targets()
                    .forEach(target -> evidence.archivesOf(target)
                            .forEach(archive -> actions.addAll(Sealing.keepHeld(
                                    archive,
                                    Lineage.of(archive, evidence.archives()),
                                    evidence.at(target).inventory()))));
        }
        if (!actions.isEmpty()) {
            return Optional.of(new Decision(Decision.State.BACKING_UP, "securing the backup", actions, List.of()));
        }
        progressOfEach.forEach((database, progress) -> {
            Seal seal = requireNonNull(progress.seal());
            TenantArchive archive = database.archive();
            if (!Sealing.matches(archive.seal(), seal)) {
                TenantArchive sealed =
                        Archives.sealed(archive, seal, database.cluster().uid());
                actions.add(new Action.WriteArchive(archive, sealed));
            }
        });
        for (Removal.Target target : removal.targets()) {
            NamespaceInventory inventory = evidence.at(target).inventory();
            evidence.archivesOf(target).stream()
                    .filter(archive -> archive.seal() == null)
                    .filter(archive ->
                            inventory.clusters().stream().noneMatch(cluster -> Lineage.isOf(archive, cluster)))
                    .forEach(archive -> actions.addAll(
                            Sealing.salvage(archive, evidence.archives(), inventory, removal.waived(), now)));
        }
        return actions.isEmpty()
                ? Optional.empty()
                : Optional.of(new Decision(Decision.State.BACKING_UP, "sealing the archive", actions, List.of()));
    }

    private static List<Action> unsealAndLetClientsIn(List<DatabaseEvidence> databases) {
        List<Action> actions = new ArrayList<>();
        for (DatabaseEvidence database : databases) {
            unseal(database.archive()).ifPresent(actions::add);
            if (database.cluster().gate().shutOut() != null) {
                actions.add(new Action.LetClientsIn(
                        database.cluster(), database.cluster().gate().failure()));
            }
        }
        return actions;
    }

    private static Optional<Action> unseal(TenantArchive archive) {
        return archive.seal() == null
                ? Optional.empty()
                : Optional.of(new Action.WriteArchive(archive, Archives.unsealed(archive)));
    }
}
