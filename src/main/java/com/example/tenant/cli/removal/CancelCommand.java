package com.example.tenant.cli.removal;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.Operation;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cli.common.ClusterCommand;
import com.example.tenant.cli.common.TenantCreation;
import com.example.tenant.cli.common.TenantEdits;
import com.example.tenant.cli.common.TenantLookup;
import com.example.tenant.cli.common.Terminal;
import com.example.tenant.cli.common.Waiting;
import com.example.tenant.cnpg.ArchiveHistory;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.k8s.Clients;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.plan.Operations;
import com.example.tenant.util.Problem;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "cancel",
        description =
                "Cancels a tenant's removals that have not passed the point of no return, and rewinds and replacements that are being prepared. A deleted Tenant is recreated; the command waits for that even with --wait=false.")
public final class CancelCommand extends ClusterCommand {
    @Parameters(paramLabel = "NAME")
    private String name = "";

    @Mixin
    private Waiting waiting = new Waiting();

    @Override
    protected int run(LiveView cluster, Terminal terminal) {
        Tenant tenant = TenantLookup.tenant(cluster, name);
        if (tenant.isMarkedForDeletion()) {
            recreateTenant(cluster, terminal, tenant);
        } else {
            revertRequests(cluster);
        }
        terminal.note("If " + name + " is applied from Git, put it back there too.");
        return waiting.followIfWanted(
                terminal,
                () -> Operations.removing(TenantLookup.tenant(cluster, name)).isEmpty()
                                && replacements(cluster).isEmpty()
                        ? Waiting.succeeded("the removal is called off")
                        : Waiting.pending("calling off"));
    }

    /** Kubernetes cannot undo a deletion, so the Tenant goes with policy Retain, and a new one takes its namespaces. */
    private void recreateTenant(LiveView cluster, Terminal terminal, Tenant original) {
        TenantEdits.edit(cluster, name, (current, spec) -> {
            requireReversible(current);
            spec.withObjectProperty("deletion").put("policy", "Retain");
            spec.path("environments")
                    .findParents("policy")
                    .forEach(deletion -> ((ObjectNode) deletion).put("policy", "Retain"));
        });
        waiting.await(
                terminal,
                "removing the old Tenant object in order to recreate it; if this is interrupted, apply its manifest again",
                () -> cluster.find(Tenant.class, name)
                        .filter(found -> found.uid().equals(original.uid()))
                        .isEmpty());
        var again = new Tenant();
        again.setMetadata(new ObjectMetaBuilder()
                .withName(name)
                .withLabels(original.getMetadata().getLabels())
                .withAnnotations(original.getMetadata().getAnnotations())
                .removeFromAnnotations(MetadataKeys.WAIVE_BACKUP)
                .build());
        again.setSpec(original.getSpec());
        Tenant created;
        try {
            created = cluster.client().resource(again).create();
        } catch (KubernetesClientException e) {
            if (Clients.isConflict(e)) {
                // A sync from Git was quicker.
                return;
            }
            throw e;
        }
        // Restore the field managers, or a later server-side apply could not remove fields from the Tenant.
        TenantCreation.setManagers(cluster, created, original.getMetadata().getManagedFields());
    }

    private List<DatabaseOperation> replacements(LiveView cluster) {
        return DatabaseOperations.active(cluster, name).stream()
                .filter(operation -> operation.type().restores())
                .toList();
    }

    private void revertRequests(LiveView cluster) {
        List<DatabaseOperation> replacements = replacements(cluster);
        if (replacements.stream().anyMatch(operation -> operation.getStatus().stoppedAt() != null)) {
            throw new Problem("the database is being switched already; once that has ended, kubectl tenant undo " + name
                    + " goes back");
        }
        List<TenantArchive> archives = cluster.of(TenantArchive.class, name);
        TenantEdits.edit(cluster, name, (current, spec) -> {
            replacements.forEach(operation -> TenantEdits.postgresOf(
                            spec, operation.getSpec().environment())
                    .remove("restoreFrom"));
            for (Operation removal :
                    replacements.isEmpty() || !Operations.removing(current).isEmpty()
                            ? requireReversible(current)
                            : List.<Operation>of()) {
                ArchiveHistory history =
                        ArchiveHistory.inNamespace(removal.subject().namespace(), archives);
                ArchiveSpec archive = history.current()
                        .or(() -> history.archives().stream().reduce((older, newer) -> newer))
                        .map(TenantArchive::getSpec)
                        .orElseThrow(() -> new Problem("no archive records the environment of "
                                + removal.subject().namespace() + "; put it back into the Tenant's manifest"));
                TenantEdits.ensureEnvironmentWithDatabase(spec, archive);
            }
        });
    }

    private List<Operation> requireReversible(Tenant tenant) {
        List<Operation> removals = Operations.removing(tenant);
        if (removals.isEmpty() && !tenant.isMarkedForDeletion()) {
            throw new Problem("nothing of " + name + " is being removed");
        }
        if (removals.stream().anyMatch(removal -> removal.committedAt() != null)) {
            throw new Problem("the removal is past the point of no return; once it ends, kubectl tenant restore " + name
                    + " restores the data from its archives");
        }
        return removals;
    }
}
