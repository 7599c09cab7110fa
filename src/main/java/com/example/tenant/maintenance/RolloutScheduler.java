package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Rollout;
import com.example.tenant.util.Optionals;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Decides which of a class's databases may change now.
 *
 * @param revision the digest of the class's current revision
 * @param managed false for a database that is no longer managed or is being removed. It blocks no other database
 * @param restartTimeout how long each instance may take to be ready again
 */
public record RolloutScheduler(
        List<RolloutMember> members,
        String revision,
        Rollout rules,
        Predicate<RolloutMember> managed,
        Duration restartTimeout,
        Instant now) {

    public static Rollout rulesOf(PostgresClass postgresClass) {
        return requireNonNullElse(postgresClass.getSpec().rollout(), new Rollout(null, null, null));
    }

    public int maxConcurrent() {
        IntOrString most = requireNonNullElse(rules.maxConcurrent(), new IntOrString("10%"));
        return Math.max(
                1,
                most.getIntVal() != null
                        ? most.getIntVal()
                        : members.size() * Integer.parseInt(most.getStrVal().replace("%", "")) / 100);
    }

    public boolean isPending(RolloutMember member) {
        return !member.changing()
                && (member.awaitsOperation() || !member.revision().equals(revision));
    }

    private boolean isOverdue(RolloutMember member) {
        return member.restartingSince() != null
                && now.isAfter(member.restartingSince().plus(restartTimeout.multipliedBy(member.instances())));
    }

    /** An unmanaged database keeps its slot only until the timeout, since nothing records that it is ready again. */
    private boolean usesSlot(RolloutMember member) {
        return member.changing() && ((member.restartingSince() != null && !isOverdue(member)) || managed.test(member));
    }

    /** Why the roll-out is halted: a database is not ready again in time, or its upgrade or move failed. */
    public Optional<String> haltReason() {
        return members.stream()
                .filter(member -> (isOverdue(member) || member.failure() != null) && managed.test(member))
                .findFirst()
                .map(member -> member.namespace() + ": "
                        + requireNonNullElse(
                                member.failure(),
                                "the database has not become ready since it was changed at "
                                        + member.restartingSince()));
    }

    /** The highest wave that may begin. A wave is over once its last database has soaked. */
    private int openWave() {
        return members.stream()
                .filter(member -> isPending(member) || member.changing())
                .sorted(Comparator.comparingInt(RolloutMember::wave))
                .filter(managed)
                .findFirst()
                .map(RolloutMember::wave)
                .orElse(Integer.MAX_VALUE);
    }

    /**
     * The candidates that may begin now.
     *
     * @param promised the namespaces that were given a slot, but whose Cluster does not show that yet
     */
    public List<RolloutMember> next(List<RolloutMember> candidates, Set<String> promised) {
        if (Optionals.isTrue(rules.paused()) || haltReason().isPresent()) {
            return List.of();
        }
        long taken = members.stream()
                .filter(member -> promised.contains(member.namespace()) || usesSlot(member))
                .filter(member -> candidates.stream()
                        .noneMatch(candidate ->
                                candidate.changing() && candidate.namespace().equals(member.namespace())))
                .count();
        int wave = openWave();
        return candidates.stream()
                .filter(candidate -> candidate.wave() <= wave)
                .limit(Math.max(0, maxConcurrent() - taken))
                .toList();
    }

    /** The counts are omitted when no roll-out runs, so that a new database causes no write of the class's status. */
    public Rollout.Progress progress() {
        Optional<String> halted = haltReason();
        boolean paused = Optionals.isTrue(rules.paused());
        if (halted.isEmpty() && openWave() == Integer.MAX_VALUE) {
            return new Rollout.Progress(paused ? Rollout.Phase.PAUSED : Rollout.Phase.COMPLETE, null, null, null, null);
        }
        int waiting = Math.toIntExact(members.stream().filter(this::isPending).count());
        int changing =
                Math.toIntExact(members.stream().filter(RolloutMember::changing).count());
        return new Rollout.Progress(
                halted.isPresent() ? Rollout.Phase.HALTED : paused ? Rollout.Phase.PAUSED : Rollout.Phase.PROGRESSING,
                halted.orElse(null),
                waiting,
                changing,
                members.size() - waiting - changing);
    }
}
