package com.example.tenant.cli;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.removal.erasure.ExpirySchedule;
import com.example.tenant.settings.MetadataKeys;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "erase",
        description =
                "Shows what erasing the backups of ended databases takes, asks, and has them erased now. It cannot be undone. Exits with 1 if something keeps them.")
final class EraseCommand extends ClusterCommand {
    /** These end by themselves. */
    private static final Set<Expiry.Reason> PASSING = EnumSet.of(
            Expiry.Reason.ERASING,
            Expiry.Reason.DATABASE_REMAINS,
            Expiry.Reason.SUCCESSOR_UNPROVEN,
            Expiry.Reason.EVIDENCE_UNAVAILABLE);

    @Mixin
    private ArchiveArgument argument = new ArchiveArgument();

    @Option(
            names = {"-y", "--yes"},
            description = "Does not ask.")
    private boolean yes;

    @Mixin
    private Waiting waiting = new Waiting();

    @Override
    int run(LiveView cluster, Terminal terminal) {
        List<TenantArchive> all = argument.find(cluster);
        List<TenantArchive> going = all.stream()
                .filter(archive -> archive.getSpec().phase() == TenantArchive.Phase.SEALED
                        || archive.getSpec().phase() == TenantArchive.Phase.LOST)
                .toList();
        going.forEach(EraseCommand::requireErasable);
        for (TenantArchive archive : all) {
            terminal.line(archive.getMetadata().getName()
                    + (going.contains(archive) ? " loses, for good:" : " stays as it is: " + ArchiveEnd.of(archive)));
            if (going.contains(archive)) {
                ArchiveEnd.contents(archive).forEach(part -> terminal.line("  " + part));
            }
        }
        if (going.isEmpty()) {
            return all.stream().allMatch(archive -> archive.getSpec().phase() == TenantArchive.Phase.ERASED)
                    ? 0
                    : terminal.error(
                            "a running database's backups are never erased; kubectl tenant delete ends it first");
        }
        if (!yes) {
            terminal.confirm(argument.name);
        }
        List<TenantArchive> asked = going.stream()
                .map(archive -> ArchiveArgument.edit(cluster, archive, EraseCommand::dueNow))
                .toList();
        int status = 0;
        for (TenantArchive archive : asked) {
            status = Math.max(
                    status,
                    waiting.followIfWanted(
                            terminal,
                            () -> moment(cluster.client().resource(archive).require())));
        }
        return status;
    }

    private static void requireErasable(TenantArchive archive) {
        if (archive.getSpec().onHold() || archive.getSpec().phase() == TenantArchive.Phase.LIVE) {
            throw new Problem(
                    "Kept",
                    "the archive " + archive.getMetadata().getName() + " is " + ArchiveEnd.of(archive)
                            + ", so it is not erased");
        }
    }

    private static TenantArchive dueNow(TenantArchive archive) {
        requireErasable(archive);
        TenantArchive due = Archives.withDate(archive, Times.stamp(Instant.now()));
        due.setMetadata(due.getMetadata().toBuilder()
                .addToAnnotations(MetadataKeys.ERASE_NOW, ExpirySchedule.consent(due))
                .build());
        return due;
    }

    private static Waiting.Moment moment(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        String name = archive.getMetadata().getName() + ": ";
        Expiry expiry = Archives.state(archive).expiry();
        if (spec.phase() == TenantArchive.Phase.ERASED || spec.eraseAfter() == null) {
            return new Waiting.Moment(name + ArchiveEnd.of(archive), spec.eraseAfter() == null ? TenantCommand.NO : 0);
        }
        if (expiry == null || expiry.reason() == null || !expiry.eraseAfter().equals(spec.eraseAfter())) {
            return new Waiting.Moment(name + "waiting for the operator", null);
        }
        return PASSING.contains(expiry.reason())
                ? new Waiting.Moment(name + expiry.message(), null)
                : new Waiting.Moment(name + "not erased: " + expiry.message(), TenantCommand.NO);
    }
}
