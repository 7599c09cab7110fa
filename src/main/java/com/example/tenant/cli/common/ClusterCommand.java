package com.example.tenant.cli.common;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.k8s.Clients;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** A subcommand that talks to a cluster. */
public abstract class ClusterCommand implements Callable<Integer> {
    private static final int TRIES = 10;

    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    protected abstract int run(LiveView cluster, Terminal terminal);

    @Override
    public final Integer call() {
        checkArguments();
        var root = (GlobalOptions) requireNonNull(spec).root().userObject();
        try (KubernetesClient client = root.connect()) {
            return run(TenantConventions.live(client), root.terminal());
        }
    }

    /** Checks what the parser cannot. It runs before connecting, so a usage error is reported without a cluster. */
    protected void checkArguments() {}

    static <T> T retryOnConflict(Supplier<T> readAndWrite) {
        for (int attempt = 1; ; attempt++) {
            try {
                return readAndWrite.get();
            } catch (KubernetesClientException e) {
                if (!Clients.isConflict(e) || attempt == TRIES) {
                    throw e;
                }
            }
        }
    }

    /** Empty if the user lacks the permission for the request. */
    public static <T> Optional<T> ifPermitted(Supplier<T> request) {
        try {
            return Optional.of(request.get());
        } catch (KubernetesClientException e) {
            if (!Clients.isForbidden(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    public static Tenant tenant(LiveView cluster, String name) {
        return cluster.find(Tenant.class, name)
                .orElseThrow(() ->
                        new Problem("there is no Tenant " + name + "; kubectl tenant archive list shows deleted ones"));
    }

    /** The databases that have backups: of the one environment, or of all. */
    public static List<TenantStatus.DatabaseInfo> databases(Tenant tenant, @Nullable String environment) {
        TenantStatus status = TenantStatus.of(tenant);
        List<TenantStatus.DatabaseInfo> all = Optionals.orEmpty(status.postgres()).stream()
                .filter(database -> database.archive() != null)
                .toList();
        if (all.isEmpty()) {
            throw new Problem(tenant.name() + " has no database with backups");
        }
        return inEnvironment(tenant.name(), environment, all, TenantStatus.DatabaseInfo::environment);
    }

    /** Those of the one environment, or all. Throws if only other environments have any. */
    public static <T> List<T> inEnvironment(
            String tenant, @Nullable String environment, List<T> all, Function<T, String> environmentOf) {
        if (environment == null || all.isEmpty()) {
            return all;
        }
        List<String> withBackups = all.stream().map(environmentOf).toList();
        if (!withBackups.contains(environment)) {
            throw new Problem(tenant + " has no backups of an environment " + environment + "; write one of "
                    + String.join(", ", new TreeSet<>(withBackups)));
        }
        return all.stream()
                .filter(one -> environment.equals(environmentOf.apply(one)))
                .toList();
    }

    /** Throws if that leaves several. */
    public static TenantStatus.DatabaseInfo oneDatabase(Tenant tenant, @Nullable String environment) {
        List<TenantStatus.DatabaseInfo> databases = databases(tenant, environment);
        if (databases.size() > 1) {
            throw new Problem(tenant.name() + " has several databases; name one with --environment");
        }
        return databases.get(0);
    }
}
