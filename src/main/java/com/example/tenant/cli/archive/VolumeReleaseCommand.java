package com.example.tenant.cli.archive;

import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.cli.common.ArchiveArgument;
import com.example.tenant.cli.common.AuditSigner;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Confirmation;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.VolumeRow;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.Unreadable;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.erasure.Clocks;
import com.example.tenant.removal.release.ReleaseRules;
import com.example.tenant.util.Problem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "release",
        description =
                "Destroys retained volumes now. A volume whose data is in no verified backup must be named directly, and needs the RBAC verb erase. Exits with 1 if a volume is kept.")
final class VolumeReleaseCommand extends ClusterCommand {
    @Parameters(
            paramLabel = "NAME",
            description =
                    "A PersistentVolume; or a tenant or an archive, for all its volumes whose data is in a verified backup.")
    private String name = "";

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Mixin
    private Waiting waiting = new Waiting();

    /** {@code annotation} is the archive annotation that requests the volume's release. */
    private record PlannedRelease(TenantArchive archive, RetainedVolume volume, String annotation) {}

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        List<PlannedRelease> going = new ArrayList<>();
        int found = 0;
        for (TenantArchive archive :
                cluster.client().resources(TenantArchive.class).list().getItems()) {
            if (Unreadable.problem(archive).isPresent()) {
                continue;
            }
            boolean all = name.equals(archive.tenant()) || name.equals(archive.name());
            for (RetainedVolume volume : archive.getSpec().retainedVolumes()) {
                if (volume.state() == RetainedVolume.State.RETAINED && (all || name.equals(volume.name()))) {
                    found++;
                    choose(archive, volume, terminal).ifPresent(going::add);
                }
            }
        }
        if (found == 0) {
            throw new Problem("no retained volume has the name, tenant or archive " + name
                    + "; kubectl tenant volume list shows what there is");
        }
        if (!going.isEmpty()) {
            confirmation.ask(terminal, name);
        }
        AuditSigner signature = AuditSigner.of(cluster);
        for (PlannedRelease one : going) {
            ArchiveArgument.edit(cluster, one.archive(), archive -> {
                TenantArchive listed = withVolumeListed(archive, one.annotation(), one.volume());
                return signature.addEntry(
                        listed, AuditEntry.Action.RELEASE_VOLUME, one.volume().name(), null);
            });
        }
        int status = waiting.followEachIfWanted(terminal, going, one -> poll(cluster, one));
        return Math.max(status, going.size() < found ? Terminal.FAILURE : 0);
    }

    private Optional<PlannedRelease> choose(TenantArchive archive, RetainedVolume volume, Terminal terminal) {
        boolean backedUp = releaseStatus(archive, volume).backedUp();
        String annotation = backedUp ? MetadataKeys.RELEASE_VOLUMES : MetadataKeys.DESTROY_VOLUMES;
        boolean possible = willBeReleased(releaseStatus(withVolumeListed(archive, annotation, volume), volume));
        VolumeRow row = VolumeRow.of(archive, volume, Instant.now());
        String subject =
                volume.name() + " (" + archive.getSpec().namespace() + "/" + row.claim() + ", " + row.sizeText() + ") ";
        if (!possible || (!backedUp && !name.equals(volume.name()))) {
            terminal.line(
                    subject + row.fate() + (possible ? "; to destroy its data anyway, name the volume itself" : ""));
            return Optional.empty();
        }
        terminal.line(subject
                + (volume.outlivesRelease()
                        ? "is released, and remains, since its own reclaim policy is Retain"
                        : backedUp
                                ? "is destroyed; a verified backup has its data"
                                : "is destroyed for good, and NO verified backup has its data"));
        return Optional.of(new PlannedRelease(archive, volume, annotation));
    }

    private static ReleaseRules.ReleaseStatus releaseStatus(TenantArchive archive, RetainedVolume volume) {
        return new ReleaseRules().of(archive, volume, Clocks.of(Instant.now(), Instant.now()));
    }

    private static boolean willBeReleased(ReleaseRules.ReleaseStatus status) {
        return status.ground() != null || status.awaitsInspection();
    }

    private static TenantArchive withVolumeListed(TenantArchive archive, String annotation, RetainedVolume volume) {
        Set<String> uids = new TreeSet<>(MetadataKeys.listed(archive, annotation));
        uids.add(volume.uid());
        return Archives.annotated(archive, annotation, String.join(",", uids));
    }

    private static Waiting.ProgressUpdate poll(LiveView cluster, PlannedRelease release) {
        TenantArchive archive = cluster.client().resource(release.archive()).require();
        RetainedVolume volume = archive.getSpec().retainedVolumes().stream()
                .filter(entry -> entry.uid().equals(release.volume().uid()))
                .findFirst()
                .orElseThrow();
        String text = volume.name() + " "
                + VolumeRow.of(archive, volume, Instant.now()).fate();
        if (volume.state() == RetainedVolume.State.RELEASING
                || (volume.state() == RetainedVolume.State.RETAINED
                        && willBeReleased(releaseStatus(archive, volume)))) {
            return Waiting.pending(text);
        }
        return volume.state() == RetainedVolume.State.RELEASED ? Waiting.succeeded(text) : Waiting.failed(text);
    }
}
