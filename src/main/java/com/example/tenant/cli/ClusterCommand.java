package com.example.tenant.cli;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.kube.LiveView;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Problem;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** A subcommand that talks to a cluster. */
abstract class ClusterCommand implements Callable<Integer> {
    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    abstract int run(LiveView cluster, Terminal terminal);

    @Override
    public final Integer call() {
        var root = (TenantCommand) requireNonNull(spec).root().userObject();
        try (KubernetesClient client = root.connect()) {
            return run(new LiveView(client), root.terminal());
        }
    }

    static Tenant tenant(LiveView cluster, String name) {
        return Optional.ofNullable(cluster.get(Tenant.class, null, name))
                .orElseThrow(() -> new Problem(
                        "NotFound", "there is no Tenant " + name + "; kubectl tenant archive list shows deleted ones"));
    }

    /** The databases that have backups: of the one environment, or of all. */
    static List<TenantStatus.DatabaseInfo> databases(Tenant tenant, @Nullable String environment) {
        List<TenantStatus.DatabaseInfo> found = Optionals.orEmpty(
                        TenantStatus.of(tenant).postgres())
                .stream()
                .filter(database -> database.archive() != null
                        && (environment == null || environment.equals(database.environment())))
                .toList();
        if (found.isEmpty()) {
            throw new Problem(
                    "NotFound",
                    tenant.getMetadata().getName() + " has no database with backups"
                            + (environment == null ? "" : " in an environment " + environment));
        }
        return found;
    }
}
