package com.example.tenant.cli.status;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cli.common.ArchiveDescription;
import com.example.tenant.cli.common.Cells;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.TenantLookup;
import com.example.tenant.cli.common.TenantOrNamespace;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.restore.ArchiveChoice;
import com.example.tenant.status.Summaries;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "status", description = "Shows the databases, backups and problems of one tenant, or of one namespace.")
public final class StatusCommand extends ClusterCommand {
    @Mixin
    private TenantOrNamespace subject = new TenantOrNamespace();

    @Mixin
    private Output output = new Output();

    @Override
    protected void checkArguments() {
        subject.requireOne();
    }

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        String namespace = subject.namespace();
        if (namespace == null) {
            return ofTenant(cluster, terminal, subject.tenant());
        }
        NamespaceStatus status = NamespaceStatus.read(cluster, namespace);
        output.print(terminal, status, () -> status.print(terminal));
        return 0;
    }

    private int ofTenant(LiveView cluster, Terminal terminal, String name) {
        Tenant tenant = TenantLookup.tenant(cluster, name);
        if (output.format != null) {
            terminal.data(output.format, tenant);
            return 0;
        }
        TenantStatus status = TenantStatus.of(tenant);
        List<TenantArchive> archives = archives(cluster, name);
        TenantStatus.Phase phase = requireNonNullElse(status.phase(), TenantStatus.Phase.PENDING);
        terminal.table(List.of(
                List.of("Tenant:", name + " (" + tenant.getSpec().displayName() + ")"),
                List.of("Phase:", Json.word(phase)),
                List.of("Namespaces:", String.join(", ", Optionals.orEmpty(status.namespaces())))));
        terminal.section(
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
        terminal.section(
                List.of("ENVIRONMENT", "STORE", "RESTORABLE"),
                archives.stream()
                        .filter(archive -> LastInspection.of(archive).contents().isPresent()
                                && Optionals.orEmpty(status.postgres()).stream()
                                        .anyMatch(database -> archive.name().equals(database.archive())))
                        .map(archive -> List.of(
                                archive.environment(),
                                Cells.inspection(archive),
                                LastInspection.of(archive).restorable())));
        terminal.section(
                List.of("ARCHIVE", "NOTE"),
                archives.stream()
                        .sorted(Lineage.OLDEST_FIRST)
                        .flatMap(archive -> notes(archive, archives).map(note -> List.of(archive.name(), note))));
        terminal.section(
                List.of("ENVIRONMENT", "TARGET", "CONTAINER", "ADVISED CPU", "ADVISED MEMORY"),
                Optionals.orEmpty(status.recommendations()).stream()
                        .map(advice -> List.of(
                                advice.environment(),
                                advice.target(),
                                advice.container(),
                                text(advice.cpu()),
                                text(advice.memory()))));
        terminal.section(
                List.of("ENVIRONMENT", "TTL"),
                Optionals.orEmpty(status.lifetimes()).stream()
                        .map(lifetime -> List.of(
                                lifetime.environment(),
                                (lifetime.expired() ? "expired at " : "expires at ") + lifetime.expiresAt())));
        terminal.section(
                List.of("REMOVING", "STEP"),
                Optionals.orEmpty(status.removals()).stream()
                        .map(removal -> List.of(removal.namespace(), text(removal.step()))));
        terminal.section(
                List.of("CONDITION", "REASON", "PROBLEM"),
                Summaries.problems(Optionals.orEmpty(status.conditions())).stream()
                        .flatMap(problem -> Summaries.causesOf(problem, status).stream()
                                .map(cause -> List.of(problem.type(), cause.reason(), cause.message()))));
        return 0;
    }

    private static Stream<String> notes(TenantArchive archive, List<TenantArchive> archives) {
        ArchiveSpec spec = archive.getSpec();
        return Stream.concat(
                ArchiveChoice.whyEmpty(archive, archives)
                        .filter(why -> spec.phase() == TenantArchive.Phase.LIVE)
                        .stream(),
                Stream.of(ArchiveDescription.retention(archive))
                        .filter(end -> spec.onHold()
                                || (spec.eraseAfter() != null && spec.phase() != TenantArchive.Phase.ERASED)));
    }

    /** Empty if the user may not read TenantArchives, so that the rest of the status is still shown. */
    private static List<TenantArchive> archives(LiveView cluster, String name) {
        return ifPermitted(() -> cluster.allowingStale(TenantArchive.class).of(TenantArchive.class, name))
                .orElse(List.of());
    }

    private static String lastBackup(TenantStatus.DatabaseInfo database) {
        TenantStatus.GoodBackup backup = database.lastGoodBackup();
        return database.archive() == null ? "ephemeral" : Cells.age(backup == null ? null : backup.stoppedAt());
    }

    private static String lastDrill(TenantStatus.@Nullable LastDrill drill) {
        return drill == null ? "none" : Cells.drill(drill.passed(), drill.finishedAt());
    }

    private static String text(@Nullable String value) {
        return requireNonNullElse(value, "-");
    }
}
