package com.example.tenant.cli.archive;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.Form;
import com.example.tenant.api.Hold;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Holds;
import com.example.tenant.cli.common.ArchiveArgument;
import com.example.tenant.cli.common.ArchiveDescription;
import com.example.tenant.cli.common.AuditSigner;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.InspectionRequest;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "hold",
        description = "Keeps all of a tenant's backups, past any date and retention, until the hold is released.")
final class HoldCommand extends ClusterCommand {
    @Mixin
    private ArchiveArgument argument = new ArchiveArgument();

    @Option(
            names = "--name",
            required = true,
            paramLabel = "HOLD",
            description = "Names the hold, such as case-2026-17.")
    private String name = "";

    @Option(
            names = "--reason",
            required = true,
            paramLabel = "TEXT",
            description = "The reason, which the audit report shows.")
    private String reason = "";

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        if (!Form.OBJECT_NAME.matches(name) || reason.isBlank()) {
            throw new Problem(
                    "write a --name of lower-case letters, digits, dots and hyphens, such as case-2026-17, and a --reason");
        }
        AuditSigner signature = AuditSigner.of(cluster);
        List<TenantArchive> held = new ArrayList<>();
        int status = 0;
        for (TenantArchive seen : argument.find(cluster)) {
            TenantArchive archive = seen.phase() == TenantArchive.Phase.ERASED
                    ? seen
                    : ArchiveArgument.edit(cluster, seen, current -> hold(current, signature));
            ArchiveSpec spec = archive.getSpec();
            boolean partly = spec.erasure() != null && spec.phase() != TenantArchive.Phase.ERASED;
            terminal.line(archive.name() + ": " + ArchiveDescription.retention(archive)
                    + (partly ? "; its erasure had begun, so some of it may have gone" : ""));
            if (spec.phase() != TenantArchive.Phase.ERASED) {
                held.add(archive);
            }
            status = partly ? Terminal.FAILURE : status;
        }
        InspectionRequest.awaitHoldMarks(cluster, held, terminal);
        return !held.isEmpty() ? status : terminal.error("nothing of " + argument.name + " is left to hold");
    }

    /** Leaves the archive unchanged if it already has a hold of this name. */
    private TenantArchive hold(TenantArchive archive, AuditSigner signature) {
        List<Hold> holds = new ArrayList<>(Optionals.orEmpty(archive.getSpec().holds()));
        if (Holds.namesOf(holds).contains(name)) {
            return archive;
        }
        holds.add(new Hold(name, reason));
        return signature.addEntry(Archives.withHolds(archive, holds), AuditEntry.Action.HOLD, name, reason);
    }
}
