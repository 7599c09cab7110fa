package com.example.tenant.cli;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Api;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.kube.LiveView;
import com.example.tenant.model.Json;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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
        String path = "/apis/" + Api.GROUP + "/" + Api.VERSION + "/tenants";
        String listed = Optional.ofNullable(cluster.client().raw(path))
                .orElseThrow(() -> new Problem("CrdMissing", "the Tenant CRD is not installed"));
        for (Item tenant : Json.read(listed, Items.class).items()) {
            TenantStatus status = requireNonNullElse(tenant.status(), TenantStatus.NONE);
            List<TenantStatus.DatabaseInfo> databases = Optionals.orEmpty(status.postgres());
            rows.add(List.of(
                    tenant.metadata().name(),
                    Summaries.phase(status),
                    String.valueOf(databases.size()),
                    databases.stream()
                            .filter(database -> database.archive() != null)
                            .min(Comparator.comparing(database -> database.lastGoodBackup() == null
                                    ? ""
                                    : database.lastGoodBackup().stoppedAt()))
                            .map(Summaries::lastBackup)
                            .orElse("none"),
                    Summaries.lastDrill(databases.stream()
                            .flatMap(database -> Stream.ofNullable(database.lastDrill()))
                            .min(Comparator.comparing(TenantStatus.LastDrill::passed)
                                    .thenComparing(TenantStatus.LastDrill::finishedAt))
                            .orElse(null)),
                    Summaries.problems(status).stream()
                            .findFirst()
                            .map(problem -> Words.shortened(problem.reason() + ": " + problem.message(), 100))
                            .orElse("")));
        }
        terminal.table(rows);
        return 0;
    }

    /** Reading only these is what keeps a list of thousands quick. */
    private record Items(List<Item> items) {}

    private record Item(Name metadata, @Nullable TenantStatus status) {}

    private record Name(String name) {}
}
