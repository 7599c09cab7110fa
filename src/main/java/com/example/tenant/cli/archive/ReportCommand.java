package com.example.tenant.cli.archive;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.InspectionRequest;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.Unreadable;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description =
                "Shows an auditor what became of a tenant's data: each archive, its backups as the store shows them now, drills, operations, seals, retained volumes, waivers, holds, dumps, copies and erasure, with who asked, and what remains.")
public final class ReportCommand extends ClusterCommand {
    @Parameters(paramLabel = "NAME", description = "The tenant, living or deleted.")
    private String name = "";

    @Mixin
    private Output output = new Output();

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        boolean deleted = cluster.get(Tenant.class, name) == null;
        List<TenantArchive> archives = cluster.of(TenantArchive.class, name);
        if (deleted && archives.isEmpty()) {
            throw new Problem("there is no Tenant " + name
                    + " and no archive of one; kubectl tenant archive list shows what there is");
        }
        InspectionRequest.refresh(cluster, archives, terminal);
        // List all drills, because a hand-written RestoreDrill has no tenant label.
        List<RestoreDrill> drills = cluster.client().resources(RestoreDrill.class).list().getItems().stream()
                .filter(drill -> Unreadable.problem(drill).isEmpty())
                .toList();
        List<TenantArchive> others = archives.stream()
                .flatMap(archive -> Optionals.orEmpty(archive.getSpec().restorableBy()).stream())
                .distinct()
                .filter(other -> !other.equals(name))
                .flatMap(other -> cluster.of(TenantArchive.class, other).stream())
                .toList();
        Report report = Report.of(
                name,
                deleted,
                cluster.of(TenantArchive.class, name),
                others,
                drills,
                cluster.of(DatabaseOperation.class, name),
                Instant.now());
        output.print(terminal, report, () -> ReportText.print(report, terminal));
        return 0;
    }
}
