package com.example.tenant.cli.archive;

import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.Hold;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.cli.common.ArchiveArgument;
import com.example.tenant.cli.common.ArchiveDescription;
import com.example.tenant.cli.common.AuditSigner;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.InspectionRequest;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "release",
        description =
                "Releases a hold. Retention resumes, and an archive whose eraseAfter has passed is erased after a warning.")
final class ReleaseCommand extends ClusterCommand {
    @Mixin
    private ArchiveArgument argument = new ArchiveArgument();

    @Option(names = "--name", required = true, paramLabel = "HOLD", description = "The hold.")
    private String name = "";

    @Option(names = "--reason", paramLabel = "TEXT", description = "The reason, which the audit report shows.")
    private @Nullable String reason;

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        List<TenantArchive> archives = argument.find(cluster);
        List<TenantArchive> held = archives.stream()
                .filter(archive -> holds(archive).anyMatch(hold -> hold.name().equals(name)))
                .toList();
        if (held.isEmpty()) {
            List<String> others = archives.stream()
                    .flatMap(ReleaseCommand::holds)
                    .map(Hold::name)
                    .distinct()
                    .toList();
            throw new Problem(argument.name + " has no hold " + name
                    + (others.isEmpty() ? "" : "; write one of " + String.join(", ", others)));
        }
        AuditSigner signature = AuditSigner.of(cluster);
        for (TenantArchive seen : held) {
            TenantArchive released = ArchiveArgument.edit(cluster, seen, archive -> {
                List<Hold> others =
                        holds(archive).filter(hold -> !hold.name().equals(name)).toList();
                return signature.addEntry(Archives.withHolds(archive, others), AuditEntry.Action.RELEASE, name, reason);
            });
            Instant date = Times.instant(released.getSpec().eraseAfter());
            boolean due = date != null
                    && date.isBefore(Instant.now())
                    && !released.getSpec().onHold();
            terminal.line(released.name() + ": released; "
                    + (due
                            ? "its eraseAfter has passed, so it will be erased after a warning"
                            : ArchiveDescription.retention(released)));
        }
        InspectionRequest.awaitHoldMarks(cluster, held, terminal);
        return 0;
    }

    private static Stream<Hold> holds(TenantArchive archive) {
        return Optionals.orEmpty(archive.getSpec().holds()).stream();
    }
}
