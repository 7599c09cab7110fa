package com.example.tenant.cli.status;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Tenant;
import com.example.tenant.cli.common.Cells;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.k8s.LiveView;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "Lists the tenants, each with its oldest good backup and its worst problem.")
public final class ListCommand extends ClusterCommand {
    private static final List<String> COLUMNS =
            List.of("Name", "Phase", "Databases", "Last backup", "Drill passed", "Last drill", "Problem", "Hibernated");

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Only those with these labels, such as tier=gold.")
    private String selector = "";

    @Option(
            names = "--unhealthy",
            description = "Only those that are not Active, or have a problem. Exits with 1 if there are any.")
    private boolean unhealthy;

    @Mixin
    private Output output = new Output();

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        List<List<String>> rows = cluster.tables().columns(Tenant.class, selector, COLUMNS).stream()
                .map(ListCommand::row)
                .filter(row -> !unhealthy
                        || !row.get(1).equals("Active")
                        || !row.get(row.size() - 1).isEmpty())
                .toList();
        if (output.format != null) {
            Set<String> names = rows.stream().map(row -> row.get(0)).collect(Collectors.toSet());
            terminal.objects(
                    output.format,
                    cluster.client().resources(Tenant.class).list().getItems().stream()
                            .filter(tenant -> names.contains(tenant.name()))
                            .toList());
        } else {
            terminal.table(
                    List.of("NAME", "PHASE", "DATABASES", "LAST BACKUP", "LAST DRILL", "PROBLEM"), rows.stream());
        }
        return unhealthy && !rows.isEmpty() ? Terminal.FAILURE : 0;
    }

    private static List<String> row(List<@Nullable String> tenant) {
        String name = requireNonNull(tenant.get(0));
        String phase = requireNonNullElse(tenant.get(1), "Pending");
        String databases = tenant.get(2);
        return databases == null
                ? List.of(name, phase, "?", "?", "?", "the operator has written no summary yet")
                : List.of(
                        name,
                        phase,
                        databases + (tenant.get(7) == null ? "" : " (" + tenant.get(7) + " hibernated)"),
                        Cells.age(tenant.get(3)),
                        Cells.drill(Boolean.parseBoolean(tenant.get(4)), tenant.get(5)),
                        requireNonNullElse(tenant.get(6), ""));
    }
}
