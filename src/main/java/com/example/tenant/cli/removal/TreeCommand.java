package com.example.tenant.cli.removal;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.Output;
import com.example.tenant.cli.common.TenantLookup;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.VolumeRow;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.k8s.ParallelReads;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.gate.Evidence;
import com.example.tenant.removal.gate.OwnershipGraph;
import com.example.tenant.removal.gate.VolumeRetention;
import com.example.tenant.removal.plan.RemovalPlan;
import com.example.tenant.settings.StoreLocation;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.Pooler;
import io.cnpg.postgresql.v1.Publication;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.cnpg.postgresql.v1.Subscription;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.k8s.autoscaling.v1.VerticalPodAutoscaler;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "tree",
        description = "Shows a tenant's objects, how they are tied together, and what a deletion would remove.")
public final class TreeCommand extends ClusterCommand {
    private static final List<Class<? extends HasMetadata>> TENANCY = List.of(
            RoleBinding.class,
            ResourceQuota.class,
            LimitRange.class,
            NetworkPolicy.class,
            HorizontalPodAutoscaler.class,
            VerticalPodAutoscaler.class);
    private static final Set<Class<?>> REFER_TO_CLUSTER = Set.of(
            ScheduledBackup.class,
            Database.class,
            DatabaseRole.class,
            Pooler.class,
            Publication.class,
            Subscription.class);
    private static final int BACKUPS_SHOWN = 3;

    @Parameters(paramLabel = "NAME")
    private String name = "";

    @Mixin
    private Output output = new Output();

    /** An object, its relation to its parent in the tree, and whether deleting the Tenant removes it. */
    record Branch(String object, String tie, boolean removed, List<Branch> children) {
        Branch(ObjectRef ref, String tie, boolean removed, List<Branch> children) {
            this(ref.type().getSimpleName() + "/" + ref.name(), tie, removed, children);
        }
    }

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        Supplier<List<TenantArchive>> archives = ParallelReads.read(
                () -> cluster.allowingStale(TenantArchive.class).of(TenantArchive.class, name));
        Supplier<List<Namespace>> namespaces = ParallelReads.read(() -> cluster.of(Namespace.class, name));
        Tenant tenant = TenantLookup.tenant(cluster, name);
        RemovalPlan plan = DeletionPreview.plan(cluster, tenant, namespaces.get(), Instant.now());
        List<Branch> children = new ArrayList<>(
                ParallelReads.readEach(namespaces.get(), namespace -> namespace(cluster, namespace, plan))
                        .get());
        archives.get().forEach(archive -> children.add(archive(archive)));
        var root = new Branch(ObjectRef.of(tenant), "", true, children);
        List<List<String>> rows = new ArrayList<>(List.of(List.of("OBJECT", "TIE", "ON DELETION")));
        draw(root, "", "", rows);
        output.print(terminal, root, () -> terminal.table(rows));
        return 0;
    }

    private static Branch archive(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        List<Branch> parts = new ArrayList<>();
        if (spec.objectStore() != null && spec.phase() != TenantArchive.Phase.ERASED) {
            String url = StoreLocation.folderOf(spec).orElseThrow().url();
            parts.add(new Branch(url, "named by it", false, List.of()));
        }
        for (VolumeRow volume : VolumeRow.of(archive, Instant.now())) {
            if (volume.state() == RetainedVolume.State.RETAINED) {
                String tie = "retained with it; " + volume.fate();
                parts.add(new Branch("PersistentVolume/" + volume.volume(), tie, false, List.of()));
            }
        }
        return new Branch(ObjectRef.of(archive), "labelled", false, parts);
    }

    private static Branch namespace(LiveView cluster, Namespace namespace, RemovalPlan plan) {
        String name = namespace.getMetadata().getName();
        boolean removed = plan.removesFrom(name);
        Supplier<List<List<ObjectRef>>> byKind = ParallelReads.readEach(
                Stream.concat(TENANCY.stream(), Evidence.DATABASE_KINDS.stream())
                        .toList(),
                type -> cluster.tables().refs(type, name, MetadataKeys.COMPONENT));
        NamespaceInventory inventory = InventoryReader.readIfInstalled(cluster, name);
        Set<String> going = removed ? OwnershipGraph.deletedWithNamespace(inventory) : new HashSet<>();
        plan.removals().stream()
                .flatMap(removal -> removal.targets().stream())
                .filter(target -> target.namespace().equals(name) && !target.ephemeral())
                .flatMap(target -> inventory.volumes().stream()
                        .filter(volume -> VolumeRetention.wouldKeep(
                                volume, inventory, target.rules().volumes())))
                .forEach(volume -> going.remove(requireNonNull(volume.disk()).uid()));
        List<ObjectRef> own = byKind.get().stream().flatMap(List::stream).toList();
        List<Branch> children = new ArrayList<>();
        own.stream()
                .filter(ref -> !REFER_TO_CLUSTER.contains(ref.type()))
                .forEach(ref -> children.add(new Branch(ref, "inside", removed, List.of())));
        Set<String> clusterNames = new HashSet<>();
        for (ClusterFacts database : inventory.clusters()) {
            ObjectRef ref = database.ref();
            clusterNames.add(ref.name());
            List<Branch> parts = new ArrayList<>(inventory.volumesOf(ref.name()).stream()
                    .map(volume -> volume(volume, tie(volume.ref(), ref), inventory, removed, going))
                    .toList());
            own.stream()
                    .filter(part -> REFER_TO_CLUSTER.contains(part.type())
                            && ref.name().equals(MetadataKeys.annotation(namespace, MetadataKeys.CLUSTER)))
                    .forEach(part -> parts.add(new Branch(part, "refers to it", removed, List.of())));
            List<BackupFacts> backups = inventory.backupsOf(ref.name());
            int hidden = Math.max(0, backups.size() - BACKUPS_SHOWN);
            if (hidden > 0) {
                parts.add(new Branch(hidden + " older Backups", "", removed, List.of()));
            }
            backups.stream().skip(hidden).forEach(backup -> parts.add(backup(backup, ref, inventory, removed, going)));
            children.add(new Branch(ref, "inside", removed, parts));
        }
        inventory.volumes().stream()
                .filter(volume -> !clusterNames.contains(volume.cluster()))
                .forEach(volume -> children.add(volume(volume, "inside", inventory, removed, going)));
        return new Branch(ObjectRef.of(namespace), "labelled", removed, children);
    }

    private static String tie(ObjectRef object, ObjectRef parent) {
        return object.owners().contains(parent.uid())
                ? "owned by it"
                : object.owners().isEmpty() ? "refers to it" : "refers to it; owned elsewhere";
    }

    private static Branch volume(
            VolumeFacts volume, String tie, NamespaceInventory inventory, boolean removed, Set<String> going) {
        boolean snapshotted = inventory.snapshots().stream()
                .anyMatch(snapshot -> inventory.sourceOf(snapshot).equals(Optional.of(volume)));
        List<Branch> parts = new ArrayList<>();
        ObjectRef disk = volume.disk();
        if (disk != null) {
            boolean goes = going.contains(disk.uid());
            String proviso = snapshotted && goes ? "; retained unless its snapshots are independent" : "";
            parts.add(new Branch(disk, "bound to it" + proviso, goes, List.of()));
        }
        return new Branch(volume.ref(), tie, removed, parts);
    }

    private static Branch backup(
            BackupFacts backup, ObjectRef cluster, NamespaceInventory inventory, boolean removed, Set<String> going) {
        List<Branch> snapshots = new ArrayList<>();
        for (var snapshot : inventory.snapshotsOf(backup)) {
            List<Branch> parts = new ArrayList<>();
            if (snapshot.content() != null) {
                ObjectRef content = snapshot.content().ref();
                boolean goes = going.contains(content.uid());
                parts.add(new Branch(content, "bound to it; retained if the deletion relies on it", goes, List.of()));
            }
            snapshots.add(new Branch(snapshot.ref(), tie(snapshot.ref(), backup.ref()), removed, parts));
        }
        return new Branch(backup.ref(), tie(backup.ref(), cluster), removed, snapshots);
    }

    private static void draw(Branch branch, String lead, String indent, List<List<String>> rows) {
        rows.add(List.of(lead + branch.object(), branch.tie(), branch.removed() ? "removed" : "survives"));
        for (int i = 0; i < branch.children().size(); i++) {
            boolean last = i == branch.children().size() - 1;
            draw(branch.children().get(i), indent + (last ? "└─ " : "├─ "), indent + (last ? "   " : "│  "), rows);
        }
    }
}
