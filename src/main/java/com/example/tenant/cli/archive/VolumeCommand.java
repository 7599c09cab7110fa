package com.example.tenant.cli.archive;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.VolumeRow;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Json;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "volume",
        description = "Manages the volumes that removals have retained.",
        subcommands = {VolumeCommand.Listing.class, VolumeReleaseCommand.class})
public final class VolumeCommand {

    @Command(
            name = "list",
            description =
                    "Lists the retained volumes of one tenant or of all: how large each is, and until when it stays.")
    static final class Listing extends ClusterCommand {
        @Parameters(paramLabel = "NAME", arity = "0..1", description = "The tenant, living or deleted.")
        private @Nullable String tenant;

        @Mixin
        private Output output = new Output();

        @Override
        protected int run(LiveView cluster, Terminal terminal) {
            return ArchiveCommand.show(cluster, tenant, terminal, archives -> print(archives, terminal));
        }

        private void print(List<TenantArchive> archives, Terminal terminal) {
            Instant now = Instant.now();
            List<VolumeRow> rows = archives.stream()
                    .flatMap(archive -> archive.getSpec().retainedVolumes().stream()
                            .filter(VolumeRow::hasDataOrIsLost)
                            .map(volume -> VolumeRow.of(archive, volume, now)))
                    .toList();
            List<String> header = List.of("VOLUME", "TENANT", "ENVIRONMENT", "CLAIM", "USE", "SIZE", "FATE");
            output.print(
                    terminal, rows, () -> terminal.table(header, rows.stream().map(Listing::cells)));
        }

        private static List<String> cells(VolumeRow row) {
            String use = Json.word(row.use());
            return List.of(row.volume(), row.tenant(), row.environment(), row.claim(), use, row.sizeText(), row.fate());
        }
    }
}
