package com.example.tenant.deletion;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.model.Archives;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.GateState;
import com.example.tenant.model.Holdings;
import com.example.tenant.model.Installation;
import com.example.tenant.model.Times;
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
 * Orders a removal. Each decision follows from the evidence alone, and the evidence is weighed afresh before every
 * step, the deletion of each Cluster included. So a crash resumes safely, and a backup that vanishes stops the rest.
 */
public final class Gate {
    public static final String DELETING_NAMESPACES = "deleting namespaces";

    private final Installation.Patience patience;
    private final Set<BackupRule> rules;

    public Gate(Installation.Patience patience) {
        this(patience, EnumSet.allOf(BackupRule.class));
    }

    /** With fewer rules, for the tests that show each one to be needed. */
    Gate(Installation.Patience patience, Set<BackupRule> rules) {
        this.patience = patience;
        this.rules = rules;
    }

    /** For a removal that has met no fault before now. */
    public Decision decide(Removal removal, Evidence evidence, Instant now) {
        return decide(removal, evidence, now, now);
    }

    /** {@code faultSince} is when the evidence was first incomplete, if it still is. */
    public Decision decide(Removal removal, Evidence evidence, Instant faultSince, Instant now) {
        if (!evidence.unknown().isEmpty()) {
            return unknown(removal, evidence, faultSince, now);
        }
        var verdict = new BackupVerdict(rules, removal, evidence, now);
        var survey = new Survey(removal, evidence, verdict);
        List<Block> blocks = new ArrayList<>(survey.blocks());
        if (!removal.committed()) {
            removal.targets().stream()
                    .filter(target -> target.rules().protect())
                    .forEach(target -> blocks.add(new Block(
                            Block.Reason.PROTECTED, "Namespace " + target.site().namespace(), "it is protected")));
        }
        if (!blocks.isEmpty()) {
            return new Decision(Decision.State.IDLE, "blocked", standDown(survey.candidates()), blocks);
        }
        if (!removal.committed() && now.isBefore(removal.startsAt())) {
            return new Decision(Decision.State.IDLE, gracePeriod(removal), standDown(survey.candidates()), List.of());
        }
        Map<Candidate, Standing> standings = new LinkedHashMap<>();
        survey.candidates()
                .forEach(database -> standings.put(
                        database, new DatabaseGate(database, removal, evidence, verdict, patience, now).standing()));
        return backUp(standings)
                .or(() -> seal(removal, evidence, standings, now))
                .orElseGet(() -> removal.committed()
                        ? Teardown.next(removal, evidence, patience, now)
                        : new Decision(
                                Decision.State.DELETING,
                                "passing the point of no return",
                                List.of(new Action.Commit()),
                                List.of()));
    }

    /** Lets clients back in after a lasting fault. Never without the archives: a seal may stand, and must be opened first. */
    public List<Action> giveUp(Removal removal, Evidence evidence, Block fault, Instant now) {
        List<Action> actions = new ArrayList<>();
        for (Removal.Target target : removal.targets()) {
            for (ClusterFacts cluster : evidence.clustersOf(target)) {
                if (evidence.archivesRead()
                        && cluster.gate().shutOut() != null
                        && !cluster.ref().deleting()) {
                    Archives.find(evidence.archives(), cluster)
                            .flatMap(Gate::reopen)
                            .ifPresent(actions::add);
                    actions.add(Attempts.lift(cluster, fault.reason(), fault.cause(), patience, now));
                }
            }
        }
        return actions;
    }

    public static String gracePeriod(Removal removal) {
        return "everything serves until the grace period ends at " + Times.stamp(removal.startsAt());
    }

    /** What undoes the gate's work on a database that is to stay. */
    public static List<Action> callOff(ClusterFacts cluster, @Nullable TenantArchive archive) {
        List<Action> actions = new ArrayList<>();
        if (archive != null && !cluster.ref().deleting()) {
            reopen(archive).ifPresent(actions::add);
        }
        if (!cluster.gate().equals(GateState.UNTOUCHED)) {
            actions.add(new Action.CallOff(cluster));
        }
        return actions;
    }

    /** A passing fault must not restart a database, but a lasting one must not keep its clients out. */
    private Decision unknown(Removal removal, Evidence evidence, Instant faultSince, Instant now) {
        var fault = new Block(
                Block.Reason.EVIDENCE_UNAVAILABLE,
                "The gate cannot see everything",
                String.join("; ", evidence.unknown()));
        return new Decision(
                Decision.State.IDLE,
                "blocked",
                now.isAfter(faultSince.plus(patience.restart())) ? giveUp(removal, evidence, fault, now) : List.of(),
                List.of(fault));
    }

    /** Empty once every database has passed. No one is shut out, or stays out, until all have shown that backups work. */
    private static Optional<Decision> backUp(Map<Candidate, Standing> standings) {
        Standing last = standings.values().stream()
                .min(Comparator.comparing(Standing::stage))
                .orElse(null);
        if (last == null || last.stage() == Standing.Stage.PASSED) {
            return Optional.empty();
        }
        boolean allProven = last.stage().compareTo(Standing.Stage.PROVEN) >= 0;
        List<Action> actions = new ArrayList<>();
        standings.forEach((database, standing) -> {
            boolean ahead = allProven
                    ? standing.stage() == Standing.Stage.PASSED
                    : standing.stage().compareTo(Standing.Stage.PROVEN) >= 0;
            List<Action> own = ahead ? List.of() : standing.actions();
            if (!allProven) {
                // An archive is opened again before writers come back, so a seal never speaks for newer commits.
                boolean liftsItself = own.stream().anyMatch(Action.Lift.class::isInstance);
                actions.addAll(
                        liftsItself ? reopen(database.archive()).stream().toList() : standDown(List.of(database)));
            }
            actions.addAll(own);
        });
        boolean busy = standings.values().stream().anyMatch(standing -> standing.stage() == Standing.Stage.PROVING)
                || allProven;
        List<Block> blocks = standings.values().stream()
                .flatMap(standing -> Stream.ofNullable(standing.block()))
                .toList();
        return Optional.of(
                new Decision(busy ? Decision.State.BACKING_UP : Decision.State.IDLE, last.step(), actions, blocks));
    }

    private static Optional<Decision> seal(
            Removal removal, Evidence evidence, Map<Candidate, Standing> standings, Instant now) {
        List<Action> actions = new ArrayList<>();
        standings.values().forEach(standing -> actions.addAll(standing.actions()));
        if (!actions.isEmpty()) {
            return Optional.of(new Decision(Decision.State.BACKING_UP, "securing the backup", actions, List.of()));
        }
        standings.forEach((database, standing) -> {
            Seal seal = requireNonNull(standing.seal());
            if (!Sealing.says(database.archive().getSpec().seal(), seal)) {
                actions.add(new Action.WriteArchive(Archives.sealed(
                        database.archive(), seal, database.cluster().ref().uid())));
            }
        });
        for (Removal.Target target : removal.targets()) {
            Holdings holdings = evidence.at(target).holdings();
            evidence.archivesOf(target).stream()
                    .filter(archive -> archive.getSpec().seal() == null)
                    .filter(archive ->
                            holdings.clusters().stream().noneMatch(cluster -> Archives.describes(archive, cluster)))
                    .forEach(archive -> actions.addAll(Sealing.salvage(archive, holdings, removal.waived(), now)));
        }
        return actions.isEmpty()
                ? Optional.empty()
                : Optional.of(new Decision(Decision.State.BACKING_UP, "sealing the archive", actions, List.of()));
    }

    private static List<Action> standDown(List<Candidate> databases) {
        List<Action> actions = new ArrayList<>();
        for (Candidate database : databases) {
            reopen(database.archive()).ifPresent(actions::add);
            if (database.cluster().gate().shutOut() != null) {
                actions.add(new Action.Lift(
                        database.cluster(), database.cluster().gate().failure()));
            }
        }
        return actions;
    }

    private static Optional<Action> reopen(TenantArchive archive) {
        return archive.getSpec().seal() == null
                ? Optional.empty()
                : Optional.of(new Action.WriteArchive(Archives.reopened(archive)));
    }
}
