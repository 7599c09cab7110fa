package com.example.tenant.cli.status;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.TenantDatabase;
import com.example.tenant.cli.backup.BackupCommand;
import com.example.tenant.cli.backup.CopyCommand;
import com.example.tenant.cli.common.Cells;
import com.example.tenant.cli.common.NamespaceDatabase;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.ScheduledBackup;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code status -n} shows.
 *
 * @param overview null where selfService is not set
 * @param backups newest first
 */
record NamespaceStatus(
        String namespace,
        String cluster,
        String phase,
        @Nullable Boolean walArchiving,
        @Nullable String schedule,
        TenantDatabase.@Nullable Overview overview,
        List<BackupRow> backups,
        List<DatabaseCopy> copies) {
    private static final int BACKUPS_SHOWN = 10;

    record BackupRow(String name, String phase, @Nullable String stoppedAt) {}

    static NamespaceStatus read(LiveView live, String namespace) {
        NamespaceDatabase database = NamespaceDatabase.in(live, namespace);
        ClusterFacts facts = ClusterFacts.of(database.cluster());
        return new NamespaceStatus(
                namespace,
                database.name(),
                facts.hibernated() ? "hibernated" : facts.phaseText(),
                facts.store() == null ? null : facts.archiving(),
                live.find(ScheduledBackup.class, namespace, database.name())
                        .map(found -> found.getSpec().getSchedule())
                        .orElse(null),
                live.find(TenantDatabase.class, namespace, database.name())
                        .map(TenantDatabase::getStatus)
                        .orElse(null),
                live.in(Backup.class, namespace).stream()
                        .map(backup -> BackupFacts.of(backup, List.of()))
                        .filter(backup -> backup.cluster().equals(database.name()))
                        .sorted(BackupFacts.OLDEST_FIRST.reversed())
                        .map(backup -> new BackupRow(
                                backup.name(),
                                BackupCommand.phaseText(backup),
                                backup.stoppedAt() == null ? null : Times.stamp(backup.stoppedAt())))
                        .toList(),
                LiveView.ifInstalled(() -> live.in(DatabaseCopy.class, namespace)));
    }

    private static String restorable(@Nullable List<TenantDatabase.Range> ranges) {
        if (ranges == null) {
            return "unknown";
        }
        return ranges.isEmpty()
                ? "nothing"
                : ranges.stream().map(TenantDatabase.Range::text).collect(Collectors.joining(", "));
    }

    void print(Terminal terminal) {
        List<List<String>> facts =
                new ArrayList<>(List.of(List.of("Database:", cluster + " in " + namespace), List.of("Phase:", phase)));
        BiConsumer<String, @Nullable String> add =
                (label, value) -> Stream.ofNullable(value).forEach(text -> facts.add(List.of(label, text)));
        add.accept("Backup schedule:", schedule == null ? "none" : schedule + " (seconds first)");
        add.accept("WAL archiving:", walArchiving == null ? null : walArchiving ? "works" : "fails");
        if (overview == null) {
            String hidden = "not shown here, since selfService is off; the platform team can tell";
            add.accept("Restorable:", schedule == null ? "nothing" : hidden);
        } else {
            add.accept("Secret:", overview.connectionSecret());
            add.accept("Problems:", overview.reasons() == null ? null : String.join(", ", overview.reasons()));
            add.accept("Restorable:", restorable(overview.restorable()));
            var drill = overview.lastDrill();
            add.accept("Last drill:", drill == null ? "none" : Cells.drill(drill.passed(), drill.finishedAt()));
            add.accept("Next maintenance:", overview.nextMaintenance());
            add.accept("Restart:", overview.changePending() ? "a change is waiting or under way" : null);
            var limits = overview.selfService();
            add.accept("Copies:", limits == null ? null : limits.copies() + " at a time, for up to " + limits.maxAge());
        }
        terminal.table(facts);
        terminal.section(
                List.of("BACKUP", "ENDED", "PHASE"),
                backups.stream()
                        .limit(BACKUPS_SHOWN)
                        .map(backup ->
                                List.of(backup.name(), requireNonNullElse(backup.stoppedAt(), "-"), backup.phase())));
        if (backups.size() > BACKUPS_SHOWN) {
            terminal.line("and " + (backups.size() - BACKUPS_SHOWN) + " older ones");
        }
        terminal.section(
                List.of("COPY", "SECRET", "EXPIRES", "STATE"), copies.stream().map(copy -> {
                    DatabaseCopy.State state = DatabaseCopy.State.of(copy);
                    return List.of(
                            copy.name(),
                            requireNonNullElse(state.secret(), "-"),
                            requireNonNullElse(state.expiresAt(), "-"),
                            CopyCommand.stateText(state));
                }));
    }
}
