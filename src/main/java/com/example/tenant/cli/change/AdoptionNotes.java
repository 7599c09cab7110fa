package com.example.tenant.cli.change;

import com.example.tenant.adoption.AdoptionPlan;
import com.example.tenant.adoption.RunningCluster;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.backup.Backups;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.database.QuotaUsage;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.ResourceDiff;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.tenancy.Namespaces;
import com.example.tenant.util.Problem;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.utils.Utils;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Describes to the user what an adoption would change and restart, and what blocks it. */
record AdoptionNotes(List<String> changes, List<String> restarts, List<String> obstacles, List<String> afterwards) {

    static AdoptionNotes of(LiveView live, Namespace place, AdoptionDraft draft) {
        EnvironmentSettings environment = draft.environment();
        String tenant = environment.id().tenant();
        Namespaces.requireAdoptable(AdoptCommand.offered(place, tenant), environment);
        var notes = new AdoptionNotes(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        if (MetadataKeys.owner(place) == null) {
            notes.ofNamespace(place, environment);
        }
        RunningCluster running = draft.running();
        if (running != null) {
            notes.ofCluster(live, running, draft);
        } else if (MetadataKeys.owner(place) != null && draft.before() != null) {
            throw new Problem("the namespace is " + tenant + "'s already, and has no Cluster to adopt");
        }
        return notes;
    }

    private void ofNamespace(Namespace place, EnvironmentSettings environment) {
        changes.add("the namespace is offered to the Tenant " + environment.id().tenant() + ", and gets its labels");
        Namespaces.desired(environment, null, null).getMetadata().getLabels().forEach((key, value) -> {
            String was = MetadataKeys.label(place, key);
            if (was != null && !was.equals(value)) {
                changes.add("its label " + key + " becomes " + value + " (was " + was + ")");
            }
        });
        environment.quota().forEach((key, amount) -> changes.add("the Tenant's quota allows " + key + " " + amount));
        for (var limit : environment.limits()) {
            changes.add("the Tenant's limits of type " + limit.type() + " apply to new objects in the namespace");
        }
        for (var access : environment.access()) {
            changes.add(access.kind() + " " + access.name() + " gets the role " + access.role());
        }
        if (Utils.isNotNullOrEmpty(environment.nodePool())) {
            changes.add("new pods go to the node pool " + environment.nodePool());
        }
        if (environment.hasNetworkPolicies()) {
            changes.add(
                    "the Tenant's networkPolicy applies: it cuts off the database's clients in other namespaces unless databaseFrom names them, and isolates the applications as it says");
        } else {
            afterwards.add("nothing is isolated until the Tenant has a networkPolicy");
        }
        if (environment.quota().isEmpty()) {
            afterwards.add("there is no quota until the Tenant has a resourceQuota");
        }
        afterwards.add(
                "deleting the Tenant deletes the namespace and everything in it, and only the database is backed up first; set deletion.policy: Retain to keep the namespace");
    }

    private void ofCluster(LiveView live, RunningCluster running, AdoptionDraft draft) {
        Cluster cluster = running.cluster();
        String name = cluster.getMetadata().getName();
        List<TenantArchive> archives = live.inAllNamespaces(TenantArchive.class);
        if (Lineage.archiveOf(archives, ClusterFacts.of(cluster)).isPresent()) {
            throw new Problem("the Cluster " + name + " is already managed and has an archive");
        }
        DatabaseSettings settings = DatabaseSettings.resolve(draft.environment(), draft.postgresClass());
        QuotaUsage.requireFit(
                settings, draft.environment().quota(), draft.environment().limits());
        var diff = new ResourceDiff(TenantConventions.INSTANCE);
        var inputs = new AdoptionPlan.Inputs(draft.tenant(), settings, archives, false, diff, Instant.now());
        AdoptionPlan plan = AdoptionPlan.of(running, inputs);
        plan.changes().forEach(change -> changes.add("Cluster " + name + ": " + change));
        obstacles.addAll(plan.obstacles());
        if (!plan.restarts().isEmpty()) {
            restarts.add("each instance of " + name + " restarts once, the primary last, because "
                    + String.join(", and ", plan.restarts()));
            restarts.add(
                    "supervised".equals(cluster.getSpec().getPrimaryUpdateStrategy())
                            ? "its primaryUpdateStrategy is supervised, so no WAL is archived until you restart the primary"
                            : "clients are cut off while the primary restarts, and open sessions delay that by up to smartShutdownTimeout");
        }
        if (plan.archive().getSpec().method() == BackupConfig.Method.VOLUME_SNAPSHOT
                && !Backups.online(settings, plan.archive().getSpec())) {
            restarts.add(
                    "its snapshots are cold and are taken on the primary from now on; the primary stops for each snapshot, and the first is taken at once");
        }
        if (cluster.getSpec().getManaged() != null
                && cluster.getSpec().getManaged().getRoles() != null) {
            afterwards.add(
                    "spec.managed.roles stays on the Cluster; a restored database has those roles, and nothing manages them");
        }
        Stream.of("env", "externalClusters", "postgresql.pg_hba")
                .filter(settings.overlay().accepted().paths()::contains)
                .forEach(
                        path -> afterwards.add(
                                "clusterOverlay." + path
                                        + " is in the Tenant, which is stored beside each environment's backups; make sure that it contains no password"));
        running.neighbours().stream()
                .map(other -> other.getMetadata().getName())
                .forEach(other ->
                        afterwards.add("the Cluster " + other + " is not adopted, and blocks the namespace's removal"));
    }

    List<String> lines() {
        return Stream.of(
                        section("What changes:", changes),
                        restarts.isEmpty() ? List.of("Nothing restarts.") : section("What restarts:", restarts),
                        section("Afterwards:", afterwards),
                        section("What blocks the adoption:", obstacles))
                .flatMap(List::stream)
                .toList();
    }

    private static List<String> section(String title, List<String> entries) {
        return entries.isEmpty()
                ? List.of()
                : Stream.concat(Stream.of(title), entries.stream().map(entry -> "  - " + entry))
                        .toList();
    }
}
