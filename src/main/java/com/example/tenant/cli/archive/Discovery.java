package com.example.tenant.cli.archive;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Form;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantSpec;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.archive.FoundArchive;
import com.example.tenant.archive.Holds;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cli.common.Schemas;
import com.example.tenant.cli.common.TenantEdits;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.Bucket;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds TenantArchives from the folders in one class's object store. It writes nothing. */
record Discovery(LiveView cluster, PostgresClass postgresClass, Schemas schemas, Instant now) {

    /** {@code known} names the existing TenantArchive for the folder, if there is one. */
    record Entry(FoundArchive found, @Nullable String known, boolean ofOwnClass) {
        /** A move leaves an older copy of a folder behind, and two classes can share a store but not a vault. */
        static final Comparator<Entry> WORST_FIRST = Comparator.comparing(Entry::until)
                .thenComparing(Entry::ofOwnClass)
                .thenComparing(entry ->
                        entry.found().archive().getSpec().otherLocations().size());

        Instant until() {
            return LastInspection.until(found.contents()).map(Instant::parse).orElse(Instant.MIN);
        }

        List<String> folder() {
            ArchiveSpec spec = found.archive().getSpec();
            return List.of(spec.tenant(), spec.environment(), spec.serverName());
        }
    }

    /** All {@code environments} belong to {@code tenant}. */
    List<Entry> of(Bucket bucket, String tenant, List<String> environments) {
        Map<String, List<String>> folders = new TreeMap<>();
        environments.forEach(environment ->
                folders.put(environment, BarmanFolder.namesIn(bucket, tenant + "/" + environment + "/")));
        folders.values().removeIf(List::isEmpty);
        List<TenantArchive> present = cluster.of(TenantArchive.class, tenant);
        List<Entry> entries = new ArrayList<>();
        folders.forEach((environment, names) -> {
            for (String name : names) {
                ArchiveSpec guess = guess(tenant, folders.keySet(), environment, name, names.indexOf(name) + 1);
                String known = present.stream()
                        .filter(archive -> archive.environment().equals(environment)
                                && archive.getSpec().serverName().equals(name))
                        .map(archive -> archive.name())
                        .findFirst()
                        .orElse(null);
                var folder = new BarmanFolder(bucket, tenant + "/" + environment + "/" + name);
                FoundArchive.in(folder, name, guess, archive -> rejectionReason(archive, present), now)
                        .ifPresent(found -> entries.add(new Entry(
                                found, known, isOfThisClass(found.archive().getSpec()))));
            }
        });
        return entries;
    }

    /**
     * One entry for each folder that either store has, with the holds of both. The vault's record counts, since no tenant can
     * have changed it, unless it is unusable or only the first store's is sealed.
     */
    static List<Entry> merged(List<Entry> inStore, List<Entry> inVault) {
        Map<List<String>, Entry> byFolder = new LinkedHashMap<>();
        Stream.concat(inStore.stream(), inVault.stream())
                .forEach(entry -> byFolder.merge(entry.folder(), entry, Discovery::merged));
        return List.copyOf(byFolder.values());
    }

    private static Entry merged(Entry inStore, Entry inVault) {
        FoundArchive first = inStore.found();
        FoundArchive vault = inVault.found();
        boolean byFirst = first.remark() == null
                && (vault.remark() != null
                        || (first.archive().seal() != null && vault.archive().seal() == null));
        FoundArchive chosen = byFirst ? first : vault;
        TenantArchive archive = Holds.add(
                chosen.archive(),
                Optionals.orEmpty((byFirst ? vault : first).archive().getSpec().holds()));
        boolean firstRestores =
                !first.contents().needsBackup() && !first.contents().ranges().isEmpty();
        return new Entry(
                new FoundArchive(archive, (firstRestores ? first : vault).contents(), chosen.remark()),
                inStore.known(),
                (byFirst ? inStore : inVault).ofOwnClass());
    }

    private boolean isOfThisClass(ArchiveSpec spec) {
        String ofTenant = spec.tenantSpec().at("/postgres/className").asText("default");
        return TenantEdits.environment(spec.tenantSpec(), spec.environment())
                .map(environment -> environment.at("/postgres/className").asText(ofTenant))
                .orElse(ofTenant)
                .equals(postgresClass.name());
    }

    /** Guesses the archive's spec from the class, and from the Tenant if it exists and has that environment. */
    private ArchiveSpec guess(String name, Set<String> environments, String environment, String folder, int life) {
        var plain = new Tenant();
        plain.getMetadata().setName(name);
        plain.setSpec(Json.as(
                Map.of(
                        "displayName", name,
                        "namespacePrefix", Names.prefixFor(name),
                        "postgres", Map.of("className", postgresClass.name()),
                        "environments",
                                environments.stream()
                                        .map(one -> Map.of("name", one))
                                        .toList()),
                TenantSpec.class));
        ArchiveSpec ofClass = archiveFor(plain, environment).orElseThrow();
        ArchiveSpec guess = cluster.find(Tenant.class, name)
                .flatMap(tenant -> archiveFor(tenant, environment))
                .orElse(ofClass);
        String uid = LiveView.ifInstalled(() -> cluster.in(Cluster.class, guess.namespace())).stream()
                .filter(running -> name.equals(MetadataKeys.owner(running))
                        && folder.equals(ClusterFacts.of(running).serverName()))
                .map(running -> running.getMetadata().getUid())
                .findFirst()
                .orElseGet(() -> UUID.nameUUIDFromBytes(
                                (name + "/" + environment + "/" + folder).getBytes(StandardCharsets.UTF_8))
                        .toString());
        ObjectNode spec = Json.tree(guess).put("life", life).put("clusterUID", uid);
        spec.set("objectStore", Json.tree(ofClass.objectStore()));
        return Json.as(spec, ArchiveSpec.class).withLocations(ofClass.locations());
    }

    private Optional<ArchiveSpec> archiveFor(Tenant tenant, String environment) {
        return EnvironmentSettings.byName(tenant, environment)
                .filter(one -> one.hasDatabase() && !one.ephemeral())
                .map(one -> DatabaseSettings.resolve(one, postgresClass))
                .map(settings -> ArchiveSpecs.next(
                        tenant,
                        settings,
                        ImmutableSettings.forNew(settings),
                        ArchiveSpec.Origin.EMPTY_START,
                        List.of(),
                        now))
                .map(TenantArchive::getSpec);
    }

    private Optional<String> rejectionReason(TenantArchive recorded, List<TenantArchive> present) {
        ArchiveSpec spec = recorded.getSpec();
        try {
            schemas.read(Json.tree(recorded), TenantArchive.class);
            ObjectNode tenant = Json.tree(new Tenant());
            tenant.putObject("metadata").put("name", spec.tenant());
            schemas.read(tenant.set("spec", spec.tenantSpec().deepCopy()), Tenant.class);
        } catch (Problem invalid) {
            return Optional.of("is not valid (" + Messages.shortened(invalid.getMessage(), 200) + ")");
        }
        if (!Form.DNS_LABEL.matches(spec.namespace()) || !Form.CLUSTER_NAME.matches(spec.clusterName())) {
            return Optional.of("names no valid namespace or Cluster");
        }
        Namespace namespace = cluster.get(Namespace.class, spec.namespace());
        if (namespace != null && !spec.tenant().equals(MetadataKeys.owner(namespace))) {
            return Optional.of("claims the namespace " + spec.namespace() + ", which is not this tenant's");
        }
        return present.stream()
                .filter(other -> Objects.equals(other.getSpec().clusterUID(), spec.clusterUID())
                        && !other.getSpec().serverName().equals(spec.serverName()))
                .findFirst()
                .map(other -> "claims the Cluster of the archive " + other.name());
    }
}
