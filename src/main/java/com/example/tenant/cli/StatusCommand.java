package com.example.tenant.cli;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.kube.LiveView;
import com.example.tenant.model.Json;
import com.example.tenant.model.Optionals;
import com.example.tenant.status.Summaries;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Shows one tenant's databases, backups and problems.")
final class StatusCommand extends ClusterCommand {
    @Parameters(paramLabel = "NAME")
    private String name = "";

    @Mixin
    private Output output = new Output();

    @Override
    int run(LiveView cluster, Terminal terminal) {
        Tenant tenant = tenant(cluster, name);
        if (output.format != null) {
            terminal.data(output.format, tenant);
            return 0;
        }
        TenantStatus status = TenantStatus.of(tenant);
        terminal.table(List.of(
                List.of("Tenant:", name + " (" + tenant.getSpec().displayName() + ")"),
                List.of(
                        "Phase:",
                        Json.as(requireNonNullElse(status.phase(), TenantStatus.Phase.PENDING), String.class)),
                List.of("Namespaces:", String.join(", ", Optionals.orEmpty(status.namespaces())))));
        section(
                terminal,
                List.of("ENVIRONMENT", "SECRET", "LAST BACKUP", "LAST DRILL", "ARCHIVE", "CLUSTER UID"),
                Optionals.orEmpty(status.postgres()).stream()
                        .map(database -> List.of(
                                database.environment()
                                        + (Optionals.isTrue(database.hibernated()) ? " (hibernated)" : ""),
                                text(database.connectionSecret()),
                                lastBackup(database),
                                lastDrill(database.lastDrill()),
                                text(database.archive()),
                                text(database.clusterUID()))));
        section(
                terminal,
                List.of("ENVIRONMENT", "TARGET", "CONTAINER", "ADVISED CPU", "ADVISED MEMORY"),
                Optionals.orEmpty(status.recommendations()).stream()
                        .map(advice -> List.of(
                                advice.environment(),
                                advice.target(),
                                advice.container(),
                                text(advice.cpu()),
                                text(advice.memory()))));
        section(
                terminal,
                List.of("REMOVING", "STEP"),
                Optionals.orEmpty(status.removals()).stream()
                        .map(removal -> List.of(removal.namespace(), text(removal.step()))));
        section(
                terminal,
                List.of("CONDITION", "PROBLEM"),
                Summaries.problems(Optionals.orEmpty(status.conditions())).stream()
                        .flatMap(problem -> Stream.of(problem.message().split(" \\| ", -1))
                                .map(message -> List.of(problem.type(), message))));
        return 0;
    }

    private static void section(Terminal terminal, List<String> header, Stream<List<String>> rows) {
        List<List<String>> table = Stream.concat(Stream.of(header), rows).toList();
        if (table.size() > 1) {
            terminal.line("");
            terminal.table(table);
        }
    }

    private static String lastBackup(TenantStatus.DatabaseInfo database) {
        TenantStatus.GoodBackup backup = database.lastGoodBackup();
        return database.archive() == null ? "ephemeral" : Terminal.age(backup == null ? null : backup.stoppedAt());
    }

    private static String lastDrill(TenantStatus.@Nullable LastDrill drill) {
        return drill == null ? "none" : Terminal.drill(drill.passed(), drill.finishedAt());
    }

    private static String text(@Nullable String value) {
        return requireNonNullElse(value, "-");
    }
}
