package com.example.tenant.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Tenant;
import com.example.tenant.kube.LiveView;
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
            rows.add(List.of(
                    requireNonNull(tenant.get(0)),
                    requireNonNullElse(tenant.get(1), "Pending"),
                    requireNonNullElse(tenant.get(2), "0"),
                    Terminal.age(tenant.get(3)),
                    Terminal.drill(Boolean.parseBoolean(tenant.get(4)), tenant.get(5)),
                    requireNonNullElse(tenant.get(6), "")));
        }
        terminal.table(rows);
        return 0;
    }
}
