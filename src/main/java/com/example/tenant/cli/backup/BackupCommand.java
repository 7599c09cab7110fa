package com.example.tenant.cli.backup;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.NamespaceDatabase;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.TenantLookup;
import com.example.tenant.cli.common.TenantOrNamespace;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.util.Problem;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "backup", description = "Takes a backup now: of each of a tenant's databases, or of one namespace's.")
public final class BackupCommand extends ClusterCommand {
    @Mixin
    private TenantOrNamespace subject = new TenantOrNamespace();

    @Option(
            names = {"-e", "--environment"},
            paramLabel = "NAME",
            description = "Only this environment.")
    private @Nullable String environment;

    @Mixin
    private Waiting waiting = new Waiting();

    @Mixin
    private Output output = new Output();

    @Override
    protected void checkArguments() {
        subject.requireOne();
    }

    @Override
    protected int run(LiveView cluster, Terminal whole) {
        Terminal terminal = output.forProgress(whole);
        List<Backup> started = new ArrayList<>();
        String namespace = subject.namespace();
        if (namespace != null && environment != null) {
            throw new Problem("a namespace has one environment; leave -e out");
        }
        if (namespace != null) {
            started.add(create(
                    cluster, terminal, NamespaceDatabase.in(cluster, namespace).backup()));
        }
        int status = namespace == null ? startAll(cluster, terminal, started) : 0;
        status = Math.max(status, waiting.followEachIfWanted(terminal, started, backup -> poll(cluster, backup)));
        output.printCurrent(whole, cluster, started);
        return status;
    }

    private int startAll(LiveView cluster, Terminal terminal, List<Backup> started) {
        int status = 0;
        for (TenantStatus.DatabaseInfo database :
                TenantLookup.databases(TenantLookup.tenant(cluster, subject.tenant()), environment)) {
            Cluster running = cluster.get(Cluster.class, database.namespace(), database.cluster());
            TenantArchive archive = cluster.get(TenantArchive.class, requireNonNull(database.archive()));
            if (running == null || archive == null || ClusterFacts.of(running).hibernated()) {
                terminal.line(database.namespace() + ": not backed up, because it is not running");
                status = Terminal.FAILURE;
            } else {
                var request = new BackupRequest(archive.getSpec(), ClusterFacts.of(running), "manual", "manual");
                started.add(create(cluster, terminal, request));
            }
        }
        return status;
    }

    static Backup create(LiveView cluster, Terminal terminal, BackupRequest request) {
        Backup backup =
                cluster.client().resource(request.toBackup(Instant.now())).create();
        terminal.line(ObjectRef.of(backup) + " created"
                + (BackupFacts.of(backup, List.of()).cold() ? "; the database stops while its snapshot is taken" : ""));
        return backup;
    }

    public static String phaseText(BackupFacts backup) {
        return backup.failed() ? "failed: " + backup.error() : backup.phase().isEmpty() ? "is queued" : backup.phase();
    }

    static Waiting.ProgressUpdate poll(LiveView cluster, Backup backup) {
        BackupFacts now = BackupFacts.of(cluster.client().resource(backup).require(), List.of());
        String text = now.ref() + " " + phaseText(now);
        return now.unfinished() ? Waiting.pending(text) : now.failed() ? Waiting.failed(text) : Waiting.succeeded(text);
    }
}
