package com.example.tenant.removal.execute;

import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.cnpg.InstanceFacts;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.StoreFacts;
import com.example.tenant.k8s.Clients;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.k8s.ParallelReads;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.gate.Evidence;
import com.example.tenant.removal.gate.OwnershipGraph;
import com.example.tenant.removal.gate.Removal;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.StoreAddress;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceCondition;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads the gate's evidence from the API server. What cannot be read is reported as unknown. Only other tenants'
 * archives may come from a cache: they can add a block, but never allow a deletion. What cannot affect the next step
 * is not read.
 */
public final class LiveEvidence {

    private static final String OWN = MetadataKeys.MANAGED_BY + "=" + MetadataKeys.OPERATOR + ","
            + MetadataKeys.COMPONENT + "," + MetadataKeys.COMPONENT + "!=" + Component.COPY.label();

    private final LiveView live;
    /** Sorted, so that the same faults give the same message whichever read ends first. */
    private final Set<String> readFailures = new ConcurrentSkipListSet<>();

    private final Removal removal;
    private final Map<String, Set<String>> addresses = new HashMap<>();
    private final Set<String> allAddresses = new HashSet<>();

    private LiveEvidence(LiveView live, Removal removal) {
        this.live = live;
        this.removal = removal;
    }

    /** Finds archives, whichever tenant's they are, by where their object store is. */
    @FunctionalInterface
    public interface EveryonesArchives {
        List<TenantArchive> storedAt(Predicate<StoreAddress> address);
    }

    public static Evidence read(LiveView live, Removal removal, EveryonesArchives everyones) {
        return new LiveEvidence(live, removal).evidence(everyones);
    }

    private Evidence evidence(EveryonesArchives everyones) {
        String tenant = removal.targets().get(0).id().tenant();
        List<TenantArchive> archives = attempt("archives", List.of(), () -> live.of(TenantArchive.class, tenant));
        boolean archivesRead = readFailures.isEmpty();
        boolean verified =
                removal.targets().stream().anyMatch(target -> target.rules().mode() == DeletionSpec.Mode.VERIFIED);
        List<RestoreDrill> drills =
                verified ? attempt("drills", List.of(), () -> live.of(RestoreDrill.class, tenant)) : List.of();
        Map<String, Evidence.NamespaceEvidence> places = new HashMap<>();
        ParallelReads.readEach(removal.targets(), target -> Map.entry(target.namespace(), placeOf(target, archives)))
                .get()
                .forEach(place -> places.put(place.getKey(), place.getValue()));
        Set<String> leaving = removal.leavingNamespaces();
        Predicate<StoreAddress> atRisk = store -> store.isServedFrom(leaving, addressesFor(store));
        List<TenantArchive> others = removal.committed() || leaving.isEmpty()
                ? List.of()
                : attempt("archives", List.of(), () -> everyones.storedAt(atRisk));
        // The tenant's own stores may need the addresses even if no other tenant's store did.
        archives.forEach(archive -> addressesFor(StoreAddress.of(archive.getSpec())));
        for (String name : leaving) {
            Evidence.NamespaceEvidence place = places.getOrDefault(name, Evidence.NamespaceEvidence.GONE);
            places.put(name, place.withAddresses(addresses.getOrDefault(name, Set.of())));
        }
        Stream<TenantArchive> ofOtherTenants = others.stream()
                .filter(archive -> !archive.tenant().equals(tenant)
                        && !leaving.contains(archive.getSpec().namespace()));
        List<TenantArchive> all =
                Stream.concat(archives.stream(), ofOtherTenants).toList();
        return new Evidence(places, all, archivesRead, drills, List.copyOf(readFailures));
    }

    private Evidence.NamespaceEvidence placeOf(Removal.Target target, List<TenantArchive> archives) {
        String what = "the namespace " + target.namespace();
        return attempt(what, Evidence.NamespaceEvidence.GONE, () -> readNamespace(target, archives));
    }

    private Evidence.NamespaceEvidence readNamespace(Removal.Target target, List<TenantArchive> archives) {
        String name = target.namespace();
        Namespace namespace = live.get(Namespace.class, name);
        if (namespace == null || !target.id().tenant().equals(MetadataKeys.owner(namespace))) {
            return Evidence.NamespaceEvidence.GONE;
        }
        boolean expectsCnpg = archives.stream()
                .map(TenantArchive::getSpec)
                .anyMatch(spec -> spec.namespace().equals(name)
                        && spec.mayHaveData()
                        && spec.phase() == TenantArchive.Phase.LIVE);
        // If no database is recorded, missing CNPG CRDs do not block the removal: volumes are checked anyway.
        List<Cluster> clusters = CopyClusters.withoutCopies(
                expectsCnpg ? required(Cluster.class, name) : LiveView.ifInstalled(() -> live.in(Cluster.class, name)));
        NamespaceInventory justClusters = new NamespaceInventory(
                clusters.stream().map(ClusterFacts::of).toList(), List.of(), List.of(), List.of());
        return attempt(
                "the namespace " + name,
                new Evidence.NamespaceEvidence(
                        ObjectRef.of(namespace), justClusters, List.of(), Map.of(), Set.of(), List.of(), ""),
                () -> details(target, namespace, clusters));
    }

    private Evidence.NamespaceEvidence details(Removal.Target target, Namespace namespace, List<Cluster> clusters) {
        String name = namespace.getMetadata().getName();
        DeletionRules.SavedDeletionRules.require(namespace);
        boolean running = !clusters.isEmpty();
        List<Backup> backups =
                running ? required(Backup.class, name) : LiveView.ifInstalled(() -> live.in(Backup.class, name));
        // Clusters, Backups, pods and volumes are read in this order; the rest may be read at any time after the
        // Backups.
        Supplier<List<ObjectStore>> stores = running
                ? ParallelReads.read(() -> LiveView.ifInstalled(() -> live.labelled(ObjectStore.class, name, OWN)))
                : List::of;
        List<InstanceFacts> instances = running
                ? live.labelled(Pod.class, name, Cnpg.CLUSTER).stream()
                        .flatMap(pod -> InstanceFacts.of(pod).stream())
                        .toList()
                : List.of();
        String remains = namespace.getStatus().getConditions().stream()
                .filter(condition -> "True".equals(condition.getStatus()))
                .map(NamespaceCondition::getMessage)
                .collect(Collectors.joining("; "));
        NamespaceInventory inventory = InventoryReader.read(live, name, clusters, backups);
        boolean dataHasGone = inventory.clusters().stream().noneMatch(cluster -> target.removesCluster(cluster.name()))
                && inventory.volumes().stream().noneMatch(volume -> target.removesCluster(volume.cluster()));
        return new Evidence.NamespaceEvidence(
                ObjectRef.of(namespace),
                inventory,
                instances,
                stores.get().stream()
                        .collect(Collectors.toMap(store -> store.getMetadata().getName(), StoreFacts::of)),
                Set.of(),
                dataHasGone || OwnershipGraph.hasOutsideOwners(inventory) ? databaseObjects(name) : List.of(),
                remains);
    }

    private List<ObjectRef> databaseObjects(String namespace) {
        return ParallelReads.readEach(
                        Evidence.DATABASE_KINDS, type -> live.tables().refs(type, namespace, OWN))
                .get()
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    /** The addresses of the namespaces being removed. They are read once, when a store could be among them. */
    private Set<String> addressesFor(StoreAddress store) {
        if (store.mayBeAnAddress() && addresses.isEmpty()) {
            removal.leavingNamespaces()
                    .forEach(name ->
                            addresses.put(name, attempt("the namespace " + name, Set.of(), () -> readAddresses(name))));
            addresses.values().forEach(allAddresses::addAll);
        }
        return allAddresses;
    }

    private Set<String> readAddresses(String namespace) {
        Set<String> served = new HashSet<>();
        for (Service service : live.in(Service.class, namespace)) {
            served.addAll(service.getSpec().getClusterIPs());
            served.addAll(service.getSpec().getExternalIPs());
            JsonNode balancer = Json.tree(service.getStatus());
            served.addAll(balancer.findValuesAsText("ip"));
            served.addAll(balancer.findValuesAsText("hostname"));
        }
        live.in(Ingress.class, namespace)
                .forEach(ingress -> served.addAll(Json.tree(ingress.getSpec()).findValuesAsText("host")));
        return served;
    }

    private <T extends HasMetadata> List<T> required(Class<T> type, String namespace) {
        try {
            return live.in(type, namespace);
        } catch (KubernetesClientException e) {
            throw Clients.isNotFound(e)
                    ? new Problem(
                            Reason.CRD_MISSING,
                            "the CRD " + HasMetadata.getFullResourceName(type) + " is not installed")
                    : e;
        }
    }

    private <T> T attempt(String what, T fallback, Supplier<T> read) {
        try {
            return read.get();
        } catch (RuntimeException e) {
            readFailures.add("reading " + what + " failed: " + Messages.cause(e));
            return fallback;
        }
    }
}
