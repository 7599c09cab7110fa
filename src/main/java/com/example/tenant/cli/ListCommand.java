package com.example.tenant.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Tenant;
import com.example.tenant.k8s.LiveView;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "list", description = "Lists the tenants, each with its oldest good backup and its worst problem.")
final class ListCommand extends ClusterCommand {
    @Mixin
    private Output output = new Output();

    @Override
    int run(LiveView cluster, Terminal terminal) {
        if (output.format != null) {
            terminal.objects(
                    output.format,
                    cluster.client().resources(Tenant.class).list().getItems());
            return 0;
        }
        List<List<String>> rows =
                new ArrayList<>(List.of(List.of("NAME", "PHASE", "DATABASES", "LAST BACKUP", "LAST DRILL", "PROBLEM")));
        for (List<@Nullable String> tenant : cluster.tables()
                .columns(
                        Tenant.class,
                        "Name",
                        "Phase",
                        "Databases",
                        "Last backup",
                        "Drill passed",
                        "Last drill",
                        "Problem")) {
            rows.add(row(tenant));
        }
        terminal.table(rows);
        return 0;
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
                        databases,
                        Terminal.age(tenant.get(3)),
                        Terminal.drill(Boolean.parseBoolean(tenant.get(4)), tenant.get(5)),
                        requireNonNullElse(tenant.get(6), ""));
    }
}
