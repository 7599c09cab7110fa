package com.example.tenant.cli.common;

import static java.util.Objects.requireNonNull;

import com.example.tenant.k8s.Clients;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.TenantConventions;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;
import java.util.concurrent.Callable;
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
}
