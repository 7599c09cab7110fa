package com.example.tenant.cli.archive;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Holds;
import com.example.tenant.cli.common.ArchiveArgument;
import com.example.tenant.cli.common.ArchiveDescription;
import com.example.tenant.cli.common.AuditSigner;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Manifests;
import com.example.tenant.cli.common.Schemas;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.settings.Stores;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "import",
        description =
                "Creates archives from an export. An existing archive gets the export's holds, and its eraseAfter if that is later. Exits with 1 if it differs in anything else.")
final class ImportCommand extends ClusterCommand {
    /** Fields that may differ: those that this cluster's operator sets itself, and holds, since extra ones are safe. */
    private static final List<String> MAY_DIFFER = List.of("lostAt", "retained", "installation", "holds");

    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "FILE",
            description = "The export, or - for standard input.")
    private String file = "";

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        var schemas = new Schemas();
        List<TenantArchive> archives = new ArrayList<>();
        for (ObjectNode document : Manifests.read(file, terminal.in())) {
            archives.add(ArchiveCommand.portable(schemas.read(document, TenantArchive.class)));
        }
        AuditSigner signature = AuditSigner.of(cluster);
        int status = 0;
        for (TenantArchive archive : archives) {
            try {
                status = Math.max(status, importOrMerge(cluster, archive, signature, terminal));
            } catch (Problem | KubernetesClientException e) {
                // Continue, so that one refused archive does not stop the other archives' holds from being imported.
                status = terminal.error(Messages.cause(e));
            }
        }
        return status;
    }

    private static int importOrMerge(
            LiveView cluster, TenantArchive exported, AuditSigner signature, Terminal terminal) {
        String name = exported.name();
        TenantArchive present = cluster.find(TenantArchive.class, name)
                .or(() -> cluster.of(TenantArchive.class, exported.tenant()).stream()
                        .filter(other -> Stores.isSameFolder(other.getSpec(), exported.getSpec()))
                        .findFirst())
                .orElse(null);
        if (present == null) {
            String detail = "an export does not say who did what before this";
            TenantArchive signed = signature.addEntry(exported, AuditEntry.Action.IMPORT, name, detail);
            cluster.client().resource(signed).create();
            terminal.line(name + " imported");
            return 0;
        }
        if (!present.getSpec().serverName().equals(exported.getSpec().serverName())) {
            throw new Problem("another archive is already called " + name + "; rename this one in the file");
        }
        if (present.phase() == TenantArchive.Phase.ERASED) {
            terminal.line(name + " exists, and was " + ArchiveDescription.retention(present));
            return exported.phase() == TenantArchive.Phase.ERASED ? 0 : Terminal.FAILURE;
        }
        TenantArchive merged = ArchiveArgument.edit(cluster, present, current -> {
            TenantArchive wanted = merged(current, exported.getSpec());
            return wanted.getSpec().equals(current.getSpec())
                    ? current
                    : signature.addEntry(wanted, AuditEntry.Action.IMPORT, name, ArchiveDescription.retention(wanted));
        });
        List<String> differences = differences(merged.getSpec(), exported.getSpec());
        terminal.line(merged.name() + " exists"
                + (merged(present, exported.getSpec()).getSpec().equals(present.getSpec())
                        ? ""
                        : ", and is now " + ArchiveDescription.retention(merged))
                + (differences.isEmpty()
                        ? ""
                        : "; it keeps its own " + String.join(", ", differences) + ", where the export differs"));
        return differences.isEmpty() ? 0 : Terminal.FAILURE;
    }

    /** Takes only what keeps data longer: holds and a later eraseAfter. Without eraseAfter, it is kept for ever. */
    private static TenantArchive merged(TenantArchive present, ArchiveSpec exported) {
        TenantArchive held = Holds.add(present, Optionals.orEmpty(exported.holds()));
        Instant own = Times.instant(present.getSpec().eraseAfter());
        Instant other = Times.instant(exported.eraseAfter());
        return own != null && other != null && other.isAfter(own)
                ? Archives.withEraseAfter(held, exported.eraseAfter())
                : held;
    }

    private static List<String> differences(ArchiveSpec present, ArchiveSpec exported) {
        ObjectNode own = Json.tree(present);
        ObjectNode other = Json.tree(exported);
        // The operator fills this in where it is missing.
        Stream.of(own, other)
                .flatMap(spec -> spec.findParents("sameCluster").stream())
                .forEach(origin -> ((ObjectNode) origin).remove("sameCluster"));
        Set<String> fields = new TreeSet<>();
        Stream.of(own, other).forEach(spec -> spec.fieldNames().forEachRemaining(fields::add));
        return fields.stream()
                .filter(field -> !own.path(field).equals(other.path(field)) && !MAY_DIFFER.contains(field))
                .toList();
    }
}
