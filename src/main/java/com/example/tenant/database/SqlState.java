package com.example.tenant.database;

import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Reason;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What {@link HealthQueries} found inside a running server, by name. */
public record SqlState(
        Set<String> databases,
        Set<String> logins,
        Set<String> runningSubscriptions,
        Map<String, Double> subscriptionErrors) {
    private static final Pattern SAMPLE =
            Pattern.compile("cnpg_tenant_(\\w+)\\{name=\"(.{1,200})\"} ([0-9]+(?:\\.[0-9]+)?(?:e\\+?[0-9]{1,2})?)");

    public record ExpectedObject(Kind kind, String name) {
        public Finding finding() {
            return switch (kind) {
                case DATABASE ->
                    Finding.failed(
                            ConditionType.DATABASE,
                            Reason.DATABASE_MISSING,
                            "the database " + name
                                    + " was dropped, or takes no connections; restore a time before that, or take it out of postgres.databases");
                case ROLE ->
                    Finding.failed(
                            ConditionType.DATABASE,
                            Reason.ROLE_CANNOT_LOG_IN,
                            "the role " + name
                                    + " cannot log in: it was dropped, has expired, or has NOLOGIN or a connection limit of 0; fix it with ALTER ROLE, or declare it with login: false");
                case SUBSCRIPTION ->
                    Finding.failed(
                            ConditionType.REPLICATION,
                            Reason.SUBSCRIPTION_STALLED,
                            "the subscription " + name
                                    + " applies no changes, and its slot retains WAL at the publisher; the primary's log has the error");
            };
        }
    }

    public enum Kind {
        DATABASE,
        ROLE,
        SUBSCRIPTION
    }

    /** Empty if the queries have not run. */
    static Optional<SqlState> parse(String metrics) {
        var state = new SqlState(new TreeSet<>(), new TreeSet<>(), new TreeSet<>(), new TreeMap<>());
        Map<String, Set<String>> sets = Map.ofEntries(
                Map.entry("database_open", state.databases()),
                Map.entry("role_login", state.logins()),
                Map.entry("subscription_running", state.runningSubscriptions()));
        metrics.lines().map(SAMPLE::matcher).filter(Matcher::matches).forEach(sample -> {
            double value = Double.parseDouble(sample.group(3));
            if (sample.group(1).equals("subscription_stats_errors")) {
                state.subscriptionErrors().put(sample.group(2), value);
            } else if (value > 0 && sets.containsKey(sample.group(1))) {
                sets.get(sample.group(1)).add(sample.group(2));
            }
        });
        return Optional.of(state)
                .filter(found -> !found.databases().isEmpty() && !found.logins().isEmpty());
    }

    /** A failing subscription worker keeps restarting and may be seen running, so new errors also mean a stall. */
    boolean lacks(ExpectedObject subject, @Nullable SqlState earlier) {
        String name = subject.name();
        return switch (subject.kind()) {
            case DATABASE -> !databases.contains(name);
            case ROLE -> !logins.contains(name);
            case SUBSCRIPTION ->
                !runningSubscriptions.contains(name)
                        || (earlier != null
                                && subscriptionErrors.getOrDefault(name, 0.0)
                                        > earlier.subscriptionErrors.getOrDefault(name, 0.0));
        };
    }
}
