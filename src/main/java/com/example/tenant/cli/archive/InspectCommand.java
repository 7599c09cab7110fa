package com.example.tenant.cli.archive;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.cli.common.ArchiveArgument;
import com.example.tenant.cli.common.Cells;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.InspectionRequest;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Times;
import com.example.tenant.vault.CopyTask;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "inspect",
        description =
                "Has the operator inspect the store now, and shows what can be restored; --wait=false shows the last inspection. Exits with 0 if all is intact, with 1 for damage, and with 2 if a store could not be read.")
final class InspectCommand extends ClusterCommand {
    @Mixin
    private ArchiveArgument argument = new ArchiveArgument();

    @Mixin
    private Waiting waiting = new Waiting();

    @Mixin
    private Output output = new Output();

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        List<TenantArchive> archives = chosen(cluster);
        if (waiting.wanted) {
            InspectionRequest request = InspectionRequest.send(cluster, archives);
            waiting.await(terminal.toStandardError(), "waiting for the operator to read the store", request::answered);
            archives = request.current();
        }
        List<TenantArchive> views = archives.stream()
                .flatMap(archive -> Locations.views(archive).stream())
                .toList();
        if (output.format != null) {
            terminal.objects(output.format, archives);
        } else {
            views.forEach(view -> print(view, terminal));
        }
        return views.stream()
                .mapToInt(archive -> LastInspection.of(archive)
                        .contents()
                        .map(found -> found.problems().isEmpty() ? 0 : Terminal.FAILURE)
                        .orElse(Terminal.ERROR))
                .max()
                .orElse(Terminal.ERROR);
    }

    private List<TenantArchive> chosen(LiveView cluster) {
        List<TenantArchive> chosen = argument.find(cluster).stream()
                .filter(archive ->
                        archive.getSpec().mayHaveData() && archive.getSpec().inspects())
                .toList();
        if (chosen.isEmpty()) {
            throw new Problem(argument.name
                    + " has nothing to inspect: no object store, no data yet, erased, or backup.inspection is Off");
        }
        return chosen;
    }

    private static void print(TenantArchive archive, Terminal terminal) {
        LastInspection inspected = LastInspection.of(archive);
        terminal.line(archive.name() + (Locations.of(archive).isEmpty() ? "" : ", in " + Locations.title(archive))
                + ": " + Cells.inspection(archive));
        terminal.line("  folder:     "
                + StoreLocation.folderOf(archive.getSpec()).orElseThrow().url());
        terminal.line("  restorable: " + inspected.restorable());
        Locations.copy(archive).ifPresent(copy -> {
            terminal.line("  copied:     "
                    + (copy.copiedUpTo() == null
                            ? "not completely yet"
                            : "all that was stored before " + Times.stamp(CopyTask.copiedUpTo(copy)))
                    + (copy.problem() == null ? "" : "; " + copy.problem()));
            Optionals.orEmpty(copy.damage()).forEach(damage -> terminal.line("  not copied: " + damage.text()));
        });
        inspected.contents().ifPresent(found -> {
            terminal.line("  size:       " + Cells.mebibytes(found.bytes()));
            found.problems().forEach(problem -> terminal.line("  problem:    " + problem));
            Stream<List<String>> rows = found.baseBackups().stream()
                    .map(base -> List.of(
                            "  " + base.id(),
                            base.endedAt() == null ? "-" : Times.stamp(Times.roundedUp(Instant.parse(base.endedAt()))),
                            requireNonNullElse(base.until(), "-"),
                            Cells.mebibytes(base.bytes()),
                            requireNonNullElse(base.problem(), "-")));
            terminal.table(List.of("  BASE BACKUP", "ENDED", "RESTORES UNTIL", "SIZE", "PROBLEM"), rows);
        });
    }
}
