package com.example.tenant.kube;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.deletion.Evidence;
import com.example.tenant.deletion.Removal;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.DeletionRules;
import com.example.tenant.model.Holdings;
import com.example.tenant.model.InstanceFacts;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Ref;
import com.example.tenant.model.StoreAddress;
import com.example.tenant.model.StoreFacts;
import com.example.tenant.model.Words;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.Pooler;
import io.cnpg.postgresql.v1.Publication;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.cnpg.postgresql.v1.Subscription;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceCondition;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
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

/** Reads the gate's evidence from the API server, never from a cache. What cannot be read is reported as unknown. */
public final class LiveEvidence {
    /** The kinds that the operator makes for a database, besides its Cluster. */
    public static final List<Class<? extends HasMetadata>> BELONGINGS = List.of(
            ScheduledBackup.class,
            Subscription.class,
            Publication.class,
            Database.class,
            DatabaseRole.class,
            Pooler.class,
            ObjectStore.class,
            Secret.class);

    private static final String OWN = Marks.MANAGED_BY + "=" + Marks.OPERATOR + "," + Marks.COMPONENT;

    private final LiveView live;
    /** Sorted, so that the same faults give the same message whichever read ends first. */
    private final Set<String> unknown = new ConcurrentSkipListSet<>();

    private LiveEvidence(LiveView live) {
        this.live = live;
    }

    /** Finds archives, whichever tenant's they are, by where their object store is. */
    @FunctionalInterface
    public interface EveryonesArchives {
        List<TenantArchive> storedAt(Predicate<StoreAddress> address);
    }

    public static Evidence read(LiveView live, Removal removal, EveryonesArchives everyones) {
        return new LiveEvidence(live).evidence(removal, everyones);
    }

    private Evidence evidence(Removal removal, EveryonesArchives everyones) {
        String tenant = removal.targets().get(0).site().tenant();
        List<TenantArchive> archives = attempt("archives", List.of(), () -> live.of(TenantArchive.class, tenant));
        boolean archivesRead = unknown.isEmpty();
        boolean verified =
                removal.targets().stream().anyMatch(target -> target.rules().mode() == DeletionSpec.Mode.VERIFIED);
        List<RestoreDrill> drills =
                verified ? attempt("drills", List.of(), () -> live.of(RestoreDrill.class, tenant)) : List.of();
        Map<String, Evidence.Place> places = new HashMap<>();
        Meanwhile.readEach(removal.targets(), target -> {
                    String namespace = target.site().namespace();
                    return Map.entry(
                            namespace,
                            attempt("the namespace " + namespace, Evidence.Place.GONE, () -> place(target, archives)));
                })
                .get()
                .forEach(place -> places.put(place.getKey(), place.getValue()));
        for (String other : removal.leaving()) {
            places.computeIfAbsent(
                    other,
                    name -> attempt(
                            "the namespace " + name,
                            Evidence.Place.GONE,
                            () -> new Evidence.Place(
                                    null, Holdings.NONE, List.of(), Map.of(), addresses(name), List.of(), "")));
        }
        Set<String> addresses = removal.leaving().stream()
                .flatMap(name -> requireNonNull(places.get(name)).addresses().stream())
                .collect(Collectors.toSet());
        List<TenantArchive> others = removal.committed() || removal.leaving().isEmpty()
                ? List.of()
                : attempt(
                        "archives",
                        List.of(),
                        () -> everyones.storedAt(store -> store.isServedFrom(removal.leaving(), addresses)));
        return new Evidence(
                places,
                Stream.concat(
                                archives.stream(),
                                others.stream()
                                        .filter(archive ->
                                                !archive.getSpec().tenant().equals(tenant)
                                                        && !removal.leaving()
                                                                .contains(archive.getSpec()
                                                                        .namespace())))
                        .toList(),
                archivesRead,
                drills,
                List.copyOf(unknown));
    }

    private Evidence.Place place(Removal.Target target, List<TenantArchive> archives) {
        String name = target.site().namespace();
        Namespace namespace = live.get(Namespace.class, null, name);
        if (namespace == null || !target.site().tenant().equals(Marks.owner(namespace))) {
            return Evidence.Place.GONE;
        }
        boolean expectsCnpg = archives.stream()
                .map(TenantArchive::getSpec)
                .anyMatch(spec ->
                        spec.namespace().equals(name) && spec.heldData() && spec.phase() == TenantArchive.Phase.LIVE);
        // Where no database is on record, a cluster without CNPG is no reason to block: volumes are looked at anyway.
        List<Cluster> clusters =
                expectsCnpg ? required(Cluster.class, name) : LiveView.ifInstalled(() -> live.in(Cluster.class, name));
        Holdings justClusters =
                new Holdings(clusters.stream().map(ClusterFacts::of).toList(), List.of(), List.of(), List.of());
        return attempt(
                "the namespace " + name,
                new Evidence.Place(Ref.of(namespace), justClusters, List.of(), Map.of(), Set.of(), List.of(), ""),
                () -> details(namespace, clusters));
    }

    private Evidence.Place details(Namespace namespace, List<Cluster> clusters) {
        String name = namespace.getMetadata().getName();
        DeletionRules.Remembered.require(namespace);
        boolean running = !clusters.isEmpty();
        List<Backup> backups =
                running ? required(Backup.class, name) : LiveView.ifInstalled(() -> live.in(Backup.class, name));
        // Clusters, Backups, pods and volumes are read in this order; the rest may be read at any time after the
        // Backups.
        Supplier<List<ObjectStore>> stores =
                Meanwhile.read(() -> LiveView.ifInstalled(() -> live.labelled(ObjectStore.class, name, OWN)));
        Supplier<List<List<Ref>>> belongings = Meanwhile.readEach(
                BELONGINGS,
                type -> type == ObjectStore.class
                        ? stores.get().stream().map(Ref::of).toList()
                        : live.tables().refs(type, name, OWN));
        Supplier<Set<String>> addresses = Meanwhile.read(() -> addresses(name));
        List<InstanceFacts> instances = running
                ? live.labelled(Pod.class, name, Cnpg.CLUSTER).stream()
                        .flatMap(pod -> InstanceFacts.of(pod).stream())
                        .toList()
                : List.of();
        String remains = namespace.getStatus().getConditions().stream()
                .filter(condition -> "True".equals(condition.getStatus()))
                .map(NamespaceCondition::getMessage)
                .collect(Collectors.joining("; "));
        Holdings holdings = HoldingsReader.read(live, name, clusters, backups);
        return new Evidence.Place(
                Ref.of(namespace),
                holdings,
                instances,
                stores.get().stream()
                        .collect(Collectors.toMap(store -> store.getMetadata().getName(), StoreFacts::of)),
                addresses.get(),
                belongings.get().stream().flatMap(List::stream).toList(),
                remains);
    }

    private Set<String> addresses(String namespace) {
        Set<String> addresses = new HashSet<>();
        for (Service service : live.in(Service.class, namespace)) {
            addresses.addAll(service.getSpec().getClusterIPs());
            addresses.addAll(service.getSpec().getExternalIPs());
            JsonNode balancer = Json.tree(service.getStatus());
            addresses.addAll(balancer.findValuesAsText("ip"));
            addresses.addAll(balancer.findValuesAsText("hostname"));
        }
        live.in(Ingress.class, namespace)
                .forEach(
                        ingress -> addresses.addAll(Json.tree(ingress.getSpec()).findValuesAsText("host")));
        return addresses;
    }

    private <T extends HasMetadata> List<T> required(Class<T> type, String namespace) {
        try {
            return live.in(type, namespace);
        } catch (KubernetesClientException e) {
            throw Clients.isNotFound(e)
                    ? new Problem(
                            "CrdMissing", "the CRD " + HasMetadata.getFullResourceName(type) + " is not installed")
                    : e;
        }
    }

    private <T> T attempt(String what, T fallback, Supplier<T> read) {
        try {
            return read.get();
        } catch (RuntimeException e) {
            unknown.add("reading " + what + " failed: " + Words.cause(e));
            return fallback;
        }
    }
}
