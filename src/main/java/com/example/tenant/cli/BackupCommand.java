package com.example.tenant.cli;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.kube.LiveView;
import com.example.tenant.model.BackupFacts;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Ref;
import com.example.tenant.postgres.Backups;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Takes a backup of each of a tenant's databases now.")
final class BackupCommand extends ClusterCommand {
    @Parameters(paramLabel = "NAME")
    private String name = "";

    @Option(
            names = {"-e", "--environment"},
            paramLabel = "NAME",
            description = "Only this environment's.")
    private @Nullable String environment;

    @Mixin
    private Waiting waiting = new Waiting();

    @Mixin
    private Output output = new Output();

    @Override
    int run(LiveView cluster, Terminal whole) {
        Terminal terminal = output.forProgress(whole);
        List<Backup> started = new ArrayList<>();
        int status = 0;
        for (TenantStatus.DatabaseInfo database : databases(tenant(cluster, name), environment)) {
            Cluster running = cluster.get(Cluster.class, database.namespace(), database.cluster());
            TenantArchive archive = cluster.get(TenantArchive.class, null, requireNonNull(database.archive()));
            if (running == null || archive == null || ClusterFacts.of(running).hibernated()) {
                terminal.line(database.namespace() + ": not backed up, because it is not running");
                status = TenantCommand.NO;
            } else {
                started.add(cluster.client()
                        .resource(Backups.once(
                                archive.getSpec(), ClusterFacts.of(running), "manual", "manual", Instant.now()))
                        .create());
                terminal.line(Ref.of(started.get(started.size() - 1)) + " created");
            }
        }
        for (Backup backup : started) {
            status = Math.max(status, waiting.followIfWanted(terminal, () -> {
                BackupFacts now =
                        BackupFacts.of(cluster.client().resource(backup).require(), List.of());
                return new Waiting.Moment(
                        now.ref() + " "
                                + (now.failed()
                                        ? "failed: " + now.error()
                                        : now.phase().isEmpty() ? "is queued" : now.phase()),
                        now.unfinished() ? null : Integer.valueOf(now.failed() ? TenantCommand.NO : 0));
            }));
        }
        output.printCurrent(whole, cluster, started);
        return status;
    }
}
