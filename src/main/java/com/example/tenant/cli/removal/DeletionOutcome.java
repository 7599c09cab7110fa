package com.example.tenant.cli.removal;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Seal;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.removal.plan.RemovalPlan;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The result of a deletion once the Tenant object is gone. Cancelling the deletion also removes that object.
 *
 * @param leaving the UIDs of the namespaces that the deletion was expected to remove
 */
record DeletionOutcome(String tenant, Set<String> leaving) {
    static DeletionOutcome expectedFor(LiveView cluster, Tenant tenant) {
        String name = tenant.name();
        List<Namespace> namespaces = cluster.of(Namespace.class, name);
        RemovalPlan plan = DeletionPreview.plan(cluster, tenant, namespaces, Instant.now());
        return new DeletionOutcome(
                name,
                namespaces.stream()
                        .map(ObjectRef::of)
                        .filter(namespace -> plan.removesFrom(namespace.name()))
                        .map(ObjectRef::uid)
                        .collect(Collectors.toSet()));
    }

    Waiting.ProgressUpdate poll(LiveView cluster) {
        List<ObjectRef> staying =
                cluster.of(Namespace.class, tenant).stream().map(ObjectRef::of).toList();
        List<String> parts = new ArrayList<>(
                staying.stream().map(namespace -> namespace.name() + " stays").toList());
        if (staying.stream().anyMatch(namespace -> leaving.contains(namespace.uid()))) {
            return Waiting.failed("the deletion of " + tenant + " was called off; " + String.join("; ", parts));
        }
        List<TenantArchive> archives = cluster.of(TenantArchive.class, tenant);
        Map<String, ArchiveSpec> newest = new TreeMap<>();
        archives.stream()
                .sorted(Lineage.OLDEST_FIRST)
                .map(TenantArchive::getSpec)
                .filter(archive -> archive.mayHaveData() && archive.phase() != TenantArchive.Phase.ERASED)
                .forEach(archive -> newest.put(archive.environment(), archive));
        List<String> restorable = new ArrayList<>();
        newest.forEach((environment, archive) -> {
            Seal seal = archive.seal();
            if (seal != null && seal.backupID() != null) {
                restorable.add(environment
                        + (seal.basis() == Seal.Basis.WAIVED ? " (waived, so without its last commits)" : "")
                        + (archive.eraseAfter() == null || archive.onHold() ? "" : " until " + archive.eraseAfter()));
            } else if (archive.phase() != TenantArchive.Phase.LIVE) {
                parts.add(environment + " was removed with no backup on record");
            }
        });
        if (!restorable.isEmpty()) {
            parts.add("kubectl tenant restore " + tenant + " brings back " + String.join(", ", restorable));
        }
        long volumes = archives.stream()
                .flatMap(archive -> archive.getSpec().retainedVolumes().stream())
                .filter(volume -> volume.state() == RetainedVolume.State.RETAINED)
                .count();
        if (volumes > 0) {
            parts.add("kubectl tenant volume list " + tenant + " shows its retained volumes (" + volumes + ")");
        }
        String remains = parts.isEmpty() ? "there is no backup to restore" : String.join("; ", parts);
        return Waiting.succeeded(tenant + " is deleted; " + remains);
    }
}
