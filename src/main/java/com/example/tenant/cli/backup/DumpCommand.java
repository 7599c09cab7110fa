package com.example.tenant.cli.backup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreDrillSpecBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cli.common.ArchiveArgument;
import com.example.tenant.cli.common.AuditSigner;
import com.example.tenant.cli.common.Cells;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.TimeOption;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.drill.DrillObjects;
import com.example.tenant.drill.Drills;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.Remover;
import com.example.tenant.naming.Names;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dump",
        description =
                "Writes a pg_dump of a living or deleted tenant's database. It is taken from a restored copy, which is deleted afterwards.")
public final class DumpCommand extends ClusterCommand {
    /** The operator deletes the copy after this time, in case this process is killed. */
    private static final String KEEP_COPY_FOR = "24h";

    @Parameters(paramLabel = "NAME", description = "The tenant, living or deleted.")
    private String name = "";

    @Option(
            names = {"-e", "--environment"},
            paramLabel = "NAME",
            description = "The environment, if it has several.")
    private @Nullable String environment;

    @Option(names = "--database", paramLabel = "NAME", description = "The database, if the environment has several.")
    private @Nullable String database;

    @Option(names = "--archive", paramLabel = "NAME", description = "This archive, in place of the newest.")
    private @Nullable String archive;

    @Mixin
    private TimeOption moment = new TimeOption();

    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "FILE",
            description = "The file to create.")
    private String file = "";

    @Option(
            names = "--format",
            paramLabel = "plain|custom",
            description = "SQL for psql, the default; or an archive for pg_restore.")
    private PgDump.Format format = PgDump.Format.PLAIN;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = Waiting.AsDuration.class,
            description = "How long the restore may take. 1h by default.")
    private Duration timeout = Duration.ofHours(1);

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        if (file.equals("-")) {
            throw new Problem("name a file: on standard output, an incomplete dump could not be deleted");
        }
        TenantArchive source = source(cluster, terminal);
        List<String> declared = source.getSpec().databases().stream()
                .map(ArchiveSpec.Held::name)
                .toList();
        if (database == null) {
            choose(declared);
        }
        try (var cleanup = new Cleanup()) {
            var target = new DumpFile(Path.of(file));
            cleanup.add(target::close);
            var waiting = new Waiting(timeout);
            requireLatestCommits(cluster, source, terminal);
            String archiveName = source.name();
            var spec = RestoreDrillSpecBuilder.builder()
                    .archive(archiveName)
                    .targetTime(moment.value())
                    .database(declared.contains(String.valueOf(database)) ? database : null)
                    .query("select true")
                    .timeout(Times.text(timeout))
                    .keepFor(KEEP_COPY_FOR)
                    .build();
            RestoreDrill request = Drills.of(Names.backup(archiveName, "dump", Instant.now()), name, "dump", spec);
            RestoreDrill copy = cluster.client().resource(request).create();
            cleanup.add(() -> Remover.requestDeletion(cluster.client(), copy));
            if (waiting.follow(terminal.toStandardError(), () -> DrillCommand.poll(cluster, copy)) != 0) {
                throw new Problem("no copy could be restored, so nothing was dumped");
            }
            String namespace = new DrillObjects(cluster.client().resource(copy).require()).namespace();
            Cluster server = cluster.client()
                    .resources(Cluster.class)
                    .inNamespace(namespace)
                    .withName(source.getSpec().clusterName())
                    .require();
            String pod = requireNonNull(ClusterFacts.of(server).primary());
            var postgres =
                    cluster.client().pods().inNamespace(namespace).withName(pod).inContainer("postgres");
            var dump = new PgDump(choose(PgDump.databases(postgres)), format);
            long size = dump.run(postgres, target, terminal);
            String checksum = target.sha256();
            String detail = (moment.value() == null ? "" : "as at " + moment.value() + ", ") + size + " bytes, SHA-256 "
                    + checksum;
            recordInAudit(cluster, source, dump.database(), detail, terminal);
            terminal.line(file + ": the database " + dump.database() + " of " + archiveName
                    + (moment.value() == null ? "" : " at " + moment.value()) + ", " + Cells.mebibytes(size)
                    + ", SHA-256 " + checksum);
            return 0;
        }
    }

    private TenantArchive source(LiveView cluster, Terminal terminal) {
        List<TenantArchive> sources = ArchiveSelection.of(cluster, name, environment, archive, moment.value());
        if (sources.size() > 1) {
            throw new Problem(name + " has several databases; name one with --environment: "
                    + sources.stream().map(source -> source.environment()).collect(Collectors.joining(", ")));
        }
        ArchiveSelection.requireInRange(cluster, sources, moment.value(), null, terminal);
        return sources.get(0);
    }

    /** Requires --database if there are several, because a dump that silently omitted one would look complete. */
    private String choose(List<String> names) {
        if (database == null ? names.size() != 1 : !names.contains(database)) {
            throw new Problem("a dump is of one database; write --database with one of " + String.join(", ", names));
        }
        return requireNonNullElse(database, names.get(0));
    }

    private static void recordInAudit(
            LiveView cluster, TenantArchive source, String name, String detail, Terminal terminal) {
        try {
            AuditSigner signature = AuditSigner.of(cluster);
            ArchiveArgument.edit(
                    cluster, source, archive -> signature.addEntry(archive, AuditEntry.Action.DUMP, name, detail));
        } catch (KubernetesClientException e) {
            terminal.note("warning: the report will show this dump only as a drill: " + Messages.cause(e));
        }
    }

    /** The drill gets a running database's latest commits archived, if they can be. */
    private void requireLatestCommits(LiveView cluster, TenantArchive source, Terminal terminal) {
        ClusterFacts running = ArchiveSelection.running(cluster, source)
                .filter(facts -> !facts.hibernated())
                .orElse(null);
        if (running != null && source.getSpec().objectStore() == null) {
            terminal.note("warning: this database archives no WAL, so the dump is of its newest snapshot");
        } else if (running != null && moment.value() == null && Objects.equals(running.archiving(), false)) {
            throw new Problem("the dump would lack the latest commits, because WAL archiving fails ("
                    + running.archivingMessage() + "); fix that, or pass an earlier --time");
        }
    }
}
