package com.example.tenant.cli.removal;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.KeptSecrets;
import com.example.tenant.cli.common.ArchiveDescription;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cnpg.ArchiveHistory;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.removal.gate.Removal;
import com.example.tenant.removal.gate.VolumeRetention;
import com.example.tenant.settings.DeletionRules;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a deletion would keep of one namespace besides its backups, and what a restore would not bring back.
 *
 * @param earlierArchives how long each of the environment's other archives is kept
 * @param volumes what happens to each claim's volume
 * @param secrets the Secrets that are kept; null if the user may not list Secrets
 */
record DeletionAftermath(
        String namespace,
        Map<String, String> volumes,
        @Nullable List<String> secrets,
        List<String> secretsLeftOut,
        Map<String, String> earlierArchives) {
    static DeletionAftermath of(
            LiveView cluster, Removal.Target target, NamespaceInventory inventory, List<TenantArchive> archives) {
        Map<String, String> earlier = new LinkedHashMap<>();
        List<TenantArchive> own = archives.stream()
                .filter(archive -> archive.tenant().equals(target.id().tenant()))
                .toList();
        ArchiveHistory history = ArchiveHistory.of(target.id().environment(), own);
        history.archives().stream()
                .filter(archive ->
                        archive.phase() == TenantArchive.Phase.SEALED || archive.phase() == TenantArchive.Phase.LOST)
                .forEach(archive -> earlier.put(
                        archive.name(),
                        history.withoutEraseAfter().contains(archive)
                                ? "kept "
                                        + ArchiveDescription.retentionIfRemoved(
                                                target.rules(), archive.getSpec(), Instant.now())
                                : ArchiveDescription.retention(archive)));
        Map<String, String> volumes = new TreeMap<>();
        inventory.volumes().stream()
                .filter(volume -> volume.disk() != null)
                .forEach(volume -> volumes.put(volume.ref().name(), volumeOutcome(volume, inventory, target)));
        KeptSecrets secrets = target.ephemeral() ? KeptSecrets.NONE : secrets(cluster, target);
        return new DeletionAftermath(
                target.namespace(),
                volumes,
                secrets == null ? null : secrets.names(),
                secrets == null ? List.of() : secrets.leftOut(),
                earlier);
    }

    private static @Nullable KeptSecrets secrets(LiveView cluster, Removal.Target target) {
        return ClusterCommand.ifPermitted(() -> cluster.in(Secret.class, target.namespace()))
                .map(all -> KeptSecrets.NONE.with(all, target.id(), target.clusterName(), target.removesNamespace()))
                .orElse(null);
    }

    private static String volumeOutcome(VolumeFacts volume, NamespaceInventory inventory, Removal.Target target) {
        DeletionRules rules = target.rules();
        if (volume.entry() != null && volume.entry().outlivesRelease()) {
            return "stays for good, since its reclaim policy is Retain";
        }
        if (target.ephemeral() || !VolumeRetention.wouldKeep(volume, inventory, rules.volumes())) {
            return "is destroyed at once"
                    + (volume.cluster() != null && !target.ephemeral() ? "; it is a standby's" : ", with no backup");
        }
        return volume.cluster() == null
                ? "stays until the archive is erased, which is "
                        + (rules.keepBackupsFor() == null ? "never by itself" : "after " + rules.keepBackupsFor())
                : "stays for " + rules.volumes().keepFor()
                        + ", and until a restore has shown that the backups have all its data";
    }

    void print(Terminal terminal) {
        terminal.line(namespace + " afterwards");
        volumes.forEach((claim, fate) -> terminal.line("  the volume of " + claim + " " + fate));
        earlierArchives.forEach((name, end) -> terminal.line("  the earlier archive " + name + " is " + end));
        terminal.line("  Secrets kept: "
                + (secrets == null
                        ? "unknown, since you may not list them"
                        : secrets.isEmpty() ? "none" : String.join(", ", secrets)));
        if (!secretsLeftOut.isEmpty()) {
            terminal.line("  Secrets NOT kept, beyond " + (KeptSecrets.MAX_BYTES >> 10) + " KiB in all: "
                    + String.join(", ", secretsLeftOut));
        }
        terminal.line(
                "  not brought back by a restore: workloads, ConfigMaps and all other objects; apply those from Git again");
    }
}
