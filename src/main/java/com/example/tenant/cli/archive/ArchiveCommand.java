package com.example.tenant.cli.archive;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.cli.common.Cells;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.Unreadable;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "archive",
        description = "Manages TenantArchives, which record where backups are, and holds or erases those backups.",
        subcommands = {
            ArchiveCommand.Listing.class,
            InspectCommand.class,
            DiscoverCommand.class,
            HoldCommand.class,
            ReleaseCommand.class,
            EraseCommand.class,
            ArchiveCommand.Export.class,
            ImportCommand.class
        })
public final class ArchiveCommand {
    /** An unreadable archive is reported as an error. The other archives are still printed. */
    static int show(LiveView cluster, @Nullable String tenant, Terminal terminal, Consumer<List<TenantArchive>> print) {
        List<TenantArchive> archives = (tenant == null
                        ? cluster.client().resources(TenantArchive.class).list()
                        : cluster.listOf(TenantArchive.class, tenant))
                .getItems();
        print.accept(archives.stream()
                .filter(archive -> Unreadable.problem(archive).isEmpty())
                .sorted(Comparator.<TenantArchive, String>comparing(archive -> archive.tenant())
                        .thenComparing(Lineage.OLDEST_FIRST))
                .toList());
        List<Problem> unreadable = archives.stream()
                .flatMap(archive -> Unreadable.problem(archive).stream())
                .toList();
        unreadable.forEach(problem -> terminal.error(problem.getMessage()));
        return unreadable.isEmpty() ? 0 : Terminal.ERROR;
    }

    private static Stream<TenantArchive> shownViews(TenantArchive archive) {
        return archive.getSpec().erasingOrErased() ? Stream.of(archive) : Locations.views(archive).stream();
    }

    /** One row per restorable range. Without an inspection, one row shows when the database began and ended. */
    private static Stream<List<String>> rows(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        Seal seal = spec.seal();
        List<List<String>> times = LastInspection.of(archive)
                .contents()
                .map(found -> found.ranges().stream()
                        .map(range -> List.of(LastInspection.from(range), range.until()))
                        .toList())
                .orElse(
                        Locations.of(archive).isPresent()
                                ? List.of()
                                : List.of(List.of(
                                        spec.createdAt(),
                                        requireNonNullElse(spec.lostAt(), seal == null ? "-" : until(spec, seal)))));
        return (times.isEmpty() || spec.erasingOrErased() ? Stream.of(List.of("-", "-")) : times.stream())
                .map(range -> List.of(
                        archive.name(),
                        spec.tenant(),
                        spec.environment(),
                        Json.word(spec.phase()),
                        range.get(0),
                        range.get(1),
                        seal == null ? "-" : Json.word(seal.basis()),
                        Locations.of(archive)
                                        .map(place -> Json.word(place.role()) + ":")
                                        .orElse("")
                                + Cells.verdict(archive)));
    }

    /** Without a WAL archive, or after a waiver, the data is only known to reach as far as the backup. */
    private static String until(ArchiveSpec spec, Seal seal) {
        boolean endsWithBackup = spec.objectStore() == null || seal.basis() == Seal.Basis.WAIVED;
        return endsWithBackup ? requireNonNullElse(seal.backupTime(), "?") : seal.sealedAt();
    }

    /** Drops the status, and the metadata that only has meaning in this Kubernetes cluster. */
    static TenantArchive portable(TenantArchive archive) {
        boolean discovered = MetadataKeys.annotation(archive, MetadataKeys.DISCOVERED) != null;
        var metadata = new ObjectMetaBuilder()
                .withName(archive.name())
                .withLabels(MetadataKeys.of(archive.tenant()))
                .withAnnotations(discovered ? Map.of(MetadataKeys.DISCOVERED, "true") : Map.of())
                .build();
        return Archives.of(metadata, archive.getSpec());
    }

    @Command(name = "list", description = "Lists the archives of one tenant or of all, deleted ones too.")
    static final class Listing extends ClusterCommand {
        @Parameters(paramLabel = "NAME", arity = "0..1")
        private @Nullable String tenant;

        @Mixin
        private Output output = new Output();

        @Override
        protected int run(LiveView cluster, Terminal terminal) {
            return show(cluster, tenant, terminal, archives -> {
                if (output.format != null) {
                    terminal.objects(output.format, archives);
                    return;
                }
                terminal.table(
                        List.of("NAME", "TENANT", "ENVIRONMENT", "PHASE", "FROM", "UNTIL", "BASIS", "STORE"),
                        archives.stream().flatMap(ArchiveCommand::shownViews).flatMap(ArchiveCommand::rows));
                KeptBackups.print(archives, terminal);
            });
        }
    }

    @Command(
            name = "export",
            description = "Prints archives, to keep outside the cluster. They contain no credentials.")
    static final class Export extends ClusterCommand {
        @Parameters(paramLabel = "NAME", arity = "0..1")
        private @Nullable String tenant;

        @Mixin
        private Output output = new Output();

        @Override
        protected int run(LiveView cluster, Terminal terminal) {
            return show(cluster, tenant, terminal, archives -> {
                if (archives.isEmpty() && tenant != null) {
                    throw new Problem("there is no archive of " + tenant);
                }
                terminal.objects(
                        requireNonNullElse(output.format, Terminal.Format.YAML),
                        archives.stream().map(ArchiveCommand::portable).toList());
            });
        }
    }
}
