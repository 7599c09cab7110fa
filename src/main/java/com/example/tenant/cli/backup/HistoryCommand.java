package com.example.tenant.cli.backup;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.HistoryQuery;
import com.example.tenant.api.HistoryQuerySpecBuilder;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.NamespaceDatabase;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.TenantLookup;
import com.example.tenant.cli.common.TenantOrNamespace;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.TimeOption;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Times;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "history",
        description =
                "Lists a database's commits, with the rows that each changed in each table, and its drops and truncations. It reads the WAL archive.")
public final class HistoryCommand extends ClusterCommand {
    @Mixin
    private TenantOrNamespace subject = new TenantOrNamespace();

    @Option(
            names = {"-e", "--environment"},
            paramLabel = "NAME",
            description = "The environment, where there are several.")
    private @Nullable String environment;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            defaultValue = "1h",
            converter = TimeOption.AsTime.class,
            description = "The earliest commit, " + TimeOption.EXAMPLES + ". 1h by default.")
    private String since = "";

    @Option(
            names = "--until",
            paramLabel = "TIME",
            converter = TimeOption.AsTime.class,
            description = "The latest commit. By default, now.")
    private @Nullable String until;

    @Option(
            names = "--table",
            paramLabel = "NAME",
            description = "Only this table, as table, schema.table or database.schema.table.")
    private @Nullable String table;

    @Mixin
    private Output output = new Output();

    @Override
    protected void checkArguments() {
        subject.requireOne();
        if (until != null && !requireNonNull(Times.instant(since)).isBefore(Times.instant(until))) {
            throw new Problem("--until " + until + " is not after --since " + since);
        }
    }

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        String namespace = subject.namespace() != null
                ? subject.namespace()
                : TenantLookup.oneDatabase(TenantLookup.tenant(cluster, subject.tenant()), environment)
                        .namespace();
        String current = ClusterFacts.of(
                        NamespaceDatabase.in(cluster, namespace).cluster())
                .archive();
        List<HistoryQuery.Commit> commits = Histories.ask(
                cluster,
                terminal,
                new Waiting(),
                namespace,
                HistoryQuerySpecBuilder.builder()
                        .since(since)
                        .until(until)
                        .table(table)
                        .build());
        output.print(terminal, commits, () -> print(terminal, commits, current));
        return 0;
    }

    private void print(Terminal terminal, List<HistoryQuery.Commit> commits, @Nullable String current) {
        if (commits.isEmpty()) {
            terminal.line("No commit has changed " + (table == null ? "a table" : "a table named " + table) + " since "
                    + since + (until == null ? "" : " and until " + until) + ".");
            return;
        }
        boolean earlier = commits.stream().anyMatch(commit -> !commit.archive().equals(current));
        terminal.table(
                List.of("TIME", "TRANSACTION", "TABLE", "INSERTED", "UPDATED", "DELETED", "", earlier ? "ARCHIVE" : ""),
                commits.stream()
                        .flatMap(commit -> commit.changes().stream()
                                .map(change -> List.of(
                                        commit.time(),
                                        String.valueOf(commit.transaction()),
                                        change.table(),
                                        count(change.inserted()),
                                        count(change.updated()),
                                        count(change.deleted()),
                                        change.mark() == null
                                                ? ""
                                                : Json.word(change.mark()).toUpperCase(Locale.ROOT),
                                        earlier ? commit.archive() : ""))));
        String command = subject.namespace() != null
                ? "copy -n " + subject.namespace()
                : "restore " + subject.tenant() + (environment == null ? "" : " -e " + environment);
        terminal.note("For the data from just before one: kubectl tenant " + command + " --before-transaction ID"
                + (earlier ? " --time TIME" : ""));
    }

    private static String count(long rows) {
        return rows == 0 ? "-" : String.valueOf(rows);
    }
}
