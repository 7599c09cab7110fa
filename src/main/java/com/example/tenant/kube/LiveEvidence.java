package com.example.tenant.kube;

import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.deletion.Evidence;
import com.example.tenant.deletion.Removal;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Holdings;
import com.example.tenant.model.InstanceFacts;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Ref;
import com.example.tenant.model.Stores;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    private static final String MANAGED = Marks.MANAGED_BY + "=" + Marks.OPERATOR;

    private final LiveView live;
    private final List<String> unknown = new ArrayList<>();

    private LiveEvidence(LiveView live) {
        this.live = live;
    }

    /** Every tenant's archives are asked for only to find those whose store is served from a namespace that is going. */
    public static Evidence read(LiveView live, Removal removal, Supplier<List<TenantArchive>> everyonesArchives) {
        return new LiveEvidence(live).evidence(removal, everyonesArchives);
    }

    private Evidence evidence(Removal removal, Supplier<List<TenantArchive>> everyonesArchives) {
        String tenant = removal.targets().get(0).site().tenant();
        List<TenantArchive> archives = attempt("archives", List.of(), () -> live.of(TenantArchive.class, tenant));
        boolean verified =
                removal.targets().stream().anyMatch(target -> target.rules().mode() == DeletionSpec.Mode.VERIFIED);
        List<RestoreDrill> drills =
                verified ? attempt("drills", List.of(), () -> live.of(RestoreDrill.class, tenant)) : List.of();
        Map<String, Evidence.Place> places = new HashMap<>();
        for (Removal.Target target : removal.targets()) {
            String namespace = target.site().namespace();
            boolean expectsCnpg = archives.stream()
                    .map(TenantArchive::getSpec)
                    .anyMatch(spec -> spec.namespace().equals(namespace)
                            && spec.heldData()
                            && spec.phase() == TenantArchive.Phase.LIVE);
            places.put(
                    namespace,
                    attempt("the namespace " + namespace, Evidence.Place.GONE, () -> place(target, expectsCnpg)));
        }
        for (String other : removal.leaving()) {
            places.computeIfAbsent(
                    other,
                    name -> attempt(
                            "the namespace " + name,
                            Evidence.Place.GONE,
                            () -> new Evidence.Place(
                                    null, Holdings.NONE, List.of(), Map.of(), addresses(name), List.of(), "")));
        }
        List<TenantArchive> others = removal.committed() || removal.leaving().isEmpty()
                ? List.of()
                : attempt("archives", List.of(), everyonesArchives);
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
                drills,
                unknown);
    }

    private Evidence.Place place(Removal.Target target, boolean expectsCnpg) {
        String name = target.site().namespace();
        Namespace namespace = live.get(Namespace.class, null, name);
        if (namespace == null || !target.site().tenant().equals(Marks.owner(namespace))) {
            return Evidence.Place.GONE;
        }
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
        boolean running = !clusters.isEmpty();
        List<Backup> backups =
                running ? required(Backup.class, name) : LiveView.ifInstalled(() -> live.in(Backup.class, name));
        Map<String, String> stores = new HashMap<>();
        List<Ref> belongings = new ArrayList<>();
        for (Class<? extends HasMetadata> type : BELONGINGS) {
            for (HasMetadata object :
                    LiveView.ifInstalled(() -> live.labelled(type, name, MANAGED + "," + Marks.COMPONENT))) {
                belongings.add(Ref.of(object));
                if (object instanceof ObjectStore store) {
                    stores.put(
                            store.getMetadata().getName(),
                            Stores.location(
                                    store.getSpec().getConfiguration().getDestinationPath(),
                                    store.getSpec().getConfiguration().getEndpointURL()));
                }
            }
        }
        List<InstanceFacts> instances = running
                ? live.labelled(Pod.class, name, Cnpg.CLUSTER).stream()
                        .flatMap(pod -> InstanceFacts.of(pod).stream())
                        .toList()
                : List.of();
        String remains = namespace.getStatus().getConditions().stream()
                .filter(condition -> "True".equals(condition.getStatus()))
                .map(NamespaceCondition::getMessage)
                .collect(Collectors.joining("; "));
        return new Evidence.Place(
                Ref.of(namespace),
                HoldingsReader.read(live, name, clusters, backups),
                instances,
                stores,
                addresses(name),
                belongings,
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
