package com.example.tenant.vault;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Keep;
import com.example.tenant.api.RetentionRule;
import com.example.tenant.api.RetentionStatus;
import com.example.tenant.api.RetentionStatusBuilder;
import com.example.tenant.util.DurationFormat;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which base backups of one location stay. The first store and the vault both go by it. */
public final class RetentionPlanner {
    private record Tier(Function<Keep, @Nullable Integer> count, UnaryOperator<LocalDate> periodStart, Period length) {
        int in(RetentionRule rule) {
            return rule.keep() == null ? 0 : requireNonNullElse(count.apply(rule.keep()), 0);
        }
    }

    private static final List<Tier> TIERS = List.of(
            new Tier(Keep::daily, day -> day, Period.ofDays(1)),
            new Tier(Keep::weekly, day -> day.with(java.time.DayOfWeek.MONDAY), Period.ofWeeks(1)),
            new Tier(Keep::monthly, day -> day.withDayOfMonth(1), Period.ofMonths(1)),
            new Tier(Keep::yearly, day -> day.withDayOfYear(1), Period.ofYears(1)));

    /**
     * A finished base backup.
     *
     * @param good whether a server can start from it
     * @param marked whether the rule's keep mark is on it
     */
    public record Backup(String id, Instant endedAt, boolean good, boolean marked) {}

    /**
     * What stays: the backups from {@code from} on with all their WAL, and before that the marked ones.
     *
     * @param from the newest good backup from before the retentionPolicy's window; null if nothing expires
     * @param marked includes those inside the window, since Barman deletes by itself as soon as they leave it
     */
    public record Plan(@Nullable String from, Set<String> marked) {
        public boolean keepsWalOf(String id) {
            return from == null || id.compareTo(from) >= 0;
        }

        public boolean keeps(String id) {
            return keepsWalOf(id) || marked.contains(id);
        }
    }

    private RetentionPlanner() {}

    /**
     * Plans for backups that are given oldest first.
     *
     * @param inUse whether the archive is held or is being read. Nothing expires then, and no mark is lifted
     */
    public static Plan plan(List<Backup> backups, RetentionRule rule, boolean inUse, Instant now) {
        List<Backup> good = backups.stream().filter(Backup::good).toList();
        String from = DurationFormat.BARMAN
                .parse(rule.retentionPolicy())
                .flatMap(window -> good.stream()
                        .filter(backup -> backup.endedAt().isBefore(now.minus(window)))
                        .map(Backup::id)
                        .max(Comparator.naturalOrder()))
                .orElse(null);
        var window = new Plan(from, Set.of());
        Set<String> marked = new TreeSet<>();
        for (Tier tier : TIERS) {
            NavigableMap<LocalDate, String> firsts = new TreeMap<>();
            good.forEach(backup -> firsts.putIfAbsent(
                    tier.periodStart().apply(LocalDate.ofInstant(backup.endedAt(), ZoneOffset.UTC)), backup.id()));
            firsts.values().stream()
                    .filter(id -> tier.in(rule) > 0 && window.keepsWalOf(id))
                    .forEach(marked::add);
            firsts.descendingMap().values().stream()
                    .filter(id -> !window.keepsWalOf(id))
                    .limit(tier.in(rule))
                    .forEach(marked::add);
        }
        // Barman cannot tell that the later ones are damaged, and would delete the newest good one.
        if (!good.isEmpty() && !backups.get(backups.size() - 1).good()) {
            marked.add(good.get(good.size() - 1).id());
        }
        backups.stream()
                .filter(backup -> inUse && backup.marked())
                .map(Backup::id)
                .forEach(marked::add);
        return new Plan(inUse ? null : from, marked);
    }

    /**
     * The rule in force. One that would remove what the earlier rule keeps takes effect only after the warning.
     *
     * @param before null if no rule has been applied, so that everything stays
     * @param held a hold stops the warning, so that releasing it removes nothing at once
     */
    public static RetentionStatus inForce(
            @Nullable RetentionStatus before,
            RetentionRule wanted,
            List<Backup> backups,
            boolean held,
            Duration warning,
            Instant now) {
        RetentionStatus was = requireNonNullElse(
                before,
                RetentionStatusBuilder.builder().applied(RetentionRule.FOREVER).build());
        Instant warnedAt = wanted.equals(was.pending()) && !held ? Times.instant(was.warnedAt()) : null;
        // A first rule has no earlier one that it could undercut in the days to come.
        boolean removes = Stream.of(now, before == null ? now : now.plus(warning))
                .anyMatch(time -> !lost(backups, was.applied(), wanted, time).isEmpty());
        if (!removes || (warnedAt != null && !now.isBefore(warnedAt.plus(warning)))) {
            return was.withApplied(wanted).withPending(null).withWarnedAt(null);
        }
        return was.withApplied(union(was.applied(), wanted))
                .withPending(wanted)
                .withWarnedAt(held ? null : Times.stamp(requireNonNullElse(warnedAt, Times.roundedUp(now))));
    }

    /** The backups that lose their place, or the WAL after them, if the rule changes. */
    public static List<String> lost(List<Backup> backups, RetentionRule earlier, RetentionRule later, Instant time) {
        Plan before = plan(backups, earlier, false, time);
        Plan after = plan(backups, later, false, time);
        return backups.stream()
                .map(Backup::id)
                .filter(id ->
                        (before.keeps(id) && !after.keeps(id)) || (before.keepsWalOf(id) && !after.keepsWalOf(id)))
                .toList();
    }

    private static RetentionRule union(RetentionRule one, RetentionRule other) {
        Function<RetentionRule, Duration> window =
                rule -> DurationFormat.BARMAN.parse(rule.retentionPolicy()).orElse(ChronoUnit.FOREVER.getDuration());
        List<Integer> counts = TIERS.stream()
                .map(tier -> Math.max(tier.in(one), tier.in(other)))
                .toList();
        return new RetentionRule(
                (window.apply(one).compareTo(window.apply(other)) >= 0 ? one : other).retentionPolicy(),
                new Keep(counts.get(0), counts.get(1), counts.get(2), counts.get(3)));
    }

    static int mostKept(RetentionRule rule) {
        return TIERS.stream().mapToInt(tier -> tier.in(rule)).sum();
    }

    /** Until when the rule would have kept a backup of that time, had the archive gone on. Empty without keep. */
    public static Optional<Instant> keptUntil(RetentionRule rule, Instant takenAt) {
        Instant leavesWindow =
                takenAt.plus(DurationFormat.BARMAN.parse(rule.retentionPolicy()).orElse(Duration.ZERO));
        return TIERS.stream()
                .filter(tier -> tier.in(rule) > 0)
                .map(tier -> leavesWindow
                        .atOffset(ZoneOffset.UTC)
                        .plus(tier.length().multipliedBy(tier.in(rule)))
                        .toInstant())
                .max(Comparator.naturalOrder());
    }
}
