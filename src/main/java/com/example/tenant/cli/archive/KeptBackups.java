package com.example.tenant.cli.archive;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.cli.common.Terminal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Prints the base backups that a keep rule holds beyond the retentionPolicy, and how to restore one. */
final class KeptBackups {
    private KeptBackups() {}

    static void print(List<TenantArchive> archives, Terminal terminal) {
        List<List<String>> rows = archives.stream().flatMap(KeptBackups::rows).toList();
        if (rows.isEmpty()) {
            return;
        }
        terminal.line("");
        terminal.table(List.of("KEPT BACKUP", "ARCHIVE", "TIME", "IMAGE", "IN"), rows.stream());
        List<String> example = rows.get(0);
        terminal.line("");
        terminal.line("To restore one beside the running database, add an environment with");
        terminal.line("  postgres: {" + (example.get(3).equals("-") ? "" : "imageName: " + example.get(3) + ", ")
                + "restoreFrom: {archive: " + example.get(1) + ", targetTime: \"" + example.get(2) + "\"}}");
        terminal.line("To restore it in place, run kubectl tenant restore with --archive and --to-time.");
    }

    /** An archive has one major version, so its image can start each of its backups. */
    private static Stream<List<String>> rows(TenantArchive archive) {
        Map<Inspection.KeptBackup, List<String>> places = new TreeMap<>(
                Comparator.comparing(Inspection.KeptBackup::id).thenComparing(Inspection.KeptBackup::time));
        for (TenantArchive view : Locations.views(archive)) {
            LastInspection.of(view)
                    .kept()
                    .forEach(kept -> places.computeIfAbsent(kept, any -> new ArrayList<>())
                            .add(Locations.title(view)));
        }
        return places.entrySet().stream()
                .map(kept -> List.of(
                        kept.getKey().id(),
                        archive.name(),
                        kept.getKey().time(),
                        requireNonNullElse(archive.getSpec().imageName(), "-"),
                        String.join(", ", kept.getValue())));
    }
}
