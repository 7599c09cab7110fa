package com.example.tenant.cli.archive;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.cli.common.ArchiveArgument;
import com.example.tenant.cli.common.ArchiveDescription;
import com.example.tenant.cli.common.AuditSigner;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Confirmation;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.erasure.ExpirySchedule;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "erase",
        description =
                "Erases the backups of removed or lost databases now, after showing what is deleted and asking. It cannot be undone. Exits with 1 if something blocks the erasure.")
final class EraseCommand extends ClusterCommand {
    /** These reasons clear without user action, so the command keeps waiting. */
    private static final Set<Expiry.Reason> TRANSIENT_REASONS = EnumSet.of(
            Expiry.Reason.ERASING,
            Expiry.Reason.DATABASE_REMAINS,
            Expiry.Reason.SUCCESSOR_UNPROVEN,
            Expiry.Reason.EVIDENCE_UNAVAILABLE);

    @Mixin
    private ArchiveArgument argument = new ArchiveArgument();

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Option(names = "--reason", paramLabel = "TEXT", description = "The reason, which the audit report shows.")
    private @Nullable String reason;

    @Option(
            names = "--take-over",
            description =
                    "Confirms that the database no longer runs on the Kubernetes cluster that its archive came from.")
    private boolean takeOver;

    @Option(
            names = "--files-gone",
            description = "Confirms that the backups missing from the archive's folder were already deleted.")
    private boolean filesGone;

    @Mixin
    private Waiting waiting = new Waiting();

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        List<TenantArchive> all = argument.find(cluster);
        List<TenantArchive> going = all.stream()
                .filter(archive ->
                        archive.phase() == TenantArchive.Phase.SEALED || archive.phase() == TenantArchive.Phase.LOST)
                .toList();
        List<TenantArchive> held =
                going.stream().filter(archive -> archive.getSpec().onHold()).toList();
        if (!held.isEmpty()) {
            held.forEach(archive -> terminal.line(
                    archive.name() + " is " + ArchiveDescription.retention(archive) + ", so nothing is erased"));
            return Terminal.FAILURE;
        }
        for (TenantArchive archive : all) {
            if (going.contains(archive)) {
                terminal.line(archive.name() + " loses, for good:");
                ArchiveDescription.contents(archive).forEach(part -> terminal.line("  " + part));
            } else {
                terminal.line(archive.name() + " stays as it is: " + ArchiveDescription.retention(archive));
            }
        }
        if (going.isEmpty()) {
            return all.stream().allMatch(archive -> archive.phase() == TenantArchive.Phase.ERASED)
                    ? 0
                    : terminal.error(
                            "a running database's backups are never erased; remove the database first, as with kubectl tenant delete");
        }
        confirmation.ask(terminal, argument.name);
        AuditSigner signature = AuditSigner.of(cluster);
        List<TenantArchive> asked = going.stream()
                .map(archive ->
                        ArchiveArgument.edit(cluster, archive, current -> withErasureRequested(current, signature)))
                .toList();
        return waiting.followEachIfWanted(
                terminal,
                asked,
                archive -> progress(cluster.client().resource(archive).require()));
    }

    /** Leaves the archive unchanged if it has been put on hold, or has become Live again, since it was read. */
    private TenantArchive withErasureRequested(TenantArchive archive, AuditSigner signature) {
        if (archive.getSpec().onHold() || archive.phase() == TenantArchive.Phase.LIVE) {
            return archive;
        }
        String date = Times.stamp(Instant.now());
        TenantArchive due = Archives.withEraseAfter(archive, date);
        due = Archives.annotated(due, MetadataKeys.ERASE_NOW, ExpirySchedule.eraseNowValue(due));
        List<String> grounds = new ArrayList<>(Stream.ofNullable(reason).toList());
        if (takeOver) {
            due = Archives.annotated(due, MetadataKeys.TAKE_OVER, archive.uid());
            grounds.add("taken over from another cluster");
        }
        if (filesGone) {
            due = Archives.annotated(due, MetadataKeys.FILES_GONE, archive.uid());
            grounds.add("its files were said to have gone already");
        }
        return signature.addEntry(
                due, AuditEntry.Action.ERASE, date, grounds.isEmpty() ? null : String.join("; ", grounds));
    }

    private static Waiting.ProgressUpdate progress(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        String name = archive.name() + ": ";
        Expiry expiry = Archives.state(archive).expiry();
        if (spec.phase() == TenantArchive.Phase.ERASED || spec.eraseAfter() == null) {
            String text = name + ArchiveDescription.retention(archive);
            return spec.eraseAfter() == null ? Waiting.failed(text) : Waiting.succeeded(text);
        }
        if (expiry != null && expiry.reason() == Expiry.Reason.SOFT_DELETED) {
            return Waiting.succeeded(name + expiry.message());
        }
        if (expiry == null || expiry.reason() == null || !expiry.eraseAfter().equals(spec.eraseAfter())) {
            return Waiting.pending(name + "waiting for the operator");
        }
        return TRANSIENT_REASONS.contains(expiry.reason())
                ? Waiting.pending(name + expiry.message())
                : Waiting.failed(name + "not erased: " + expiry.message());
    }
}
