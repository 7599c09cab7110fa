package com.example.tenant.cli.common;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.util.Problem;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The argument that names a tenant's archives or a single one. */
public final class ArchiveArgument {

    @Parameters(paramLabel = "NAME", description = "A tenant, living or deleted, for all its archives; or one archive.")
    public String name = "";

    @Option(
            names = {"-e", "--environment"},
            paramLabel = "NAME",
            description = "Only this environment.")
    private @Nullable String environment;

    /** Returns the archives oldest first. Throws if there are none. */
    public List<TenantArchive> find(LiveView cluster) {
        List<TenantArchive> all = cluster.find(TenantArchive.class, name)
                .map(List::of)
                .orElseGet(() -> cluster.of(TenantArchive.class, name));
        if (all.isEmpty()) {
            throw new Problem("there is no archive or tenant with archives named " + name
                    + "; kubectl tenant archive discover looks in the store");
        }
        return TenantLookup.inEnvironment(name, environment, all, TenantArchive::environment).stream()
                .sorted(Lineage.OLDEST_FIRST)
                .toList();
    }

    /** Retries on a write conflict. Never edits an archive that has the same name but another UID. */
    public static TenantArchive edit(LiveView cluster, TenantArchive seen, UnaryOperator<TenantArchive> change) {
        return ClusterCommand.retryOnConflict(() -> {
            TenantArchive archive = cluster.find(TenantArchive.class, seen.name())
                    .filter(found -> found.uid().equals(seen.uid()))
                    .orElseThrow(
                            () -> new Problem("the archive " + seen.name() + " was deleted while this command ran"));
            ObjectNode patch = MergePatch.between(archive, change.apply(archive));
            patch.withObjectProperty("metadata")
                    .put("resourceVersion", archive.getMetadata().getResourceVersion());
            return cluster.client().resource(archive).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
        });
    }
}
