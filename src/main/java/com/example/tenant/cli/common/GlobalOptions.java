package com.example.tenant.cli.common;

import com.example.tenant.k8s.Clients;
import com.example.tenant.util.Problem;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options that every command has, and the connection that they describe. */
public abstract class GlobalOptions {
    private final Terminal terminal;

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The kubeconfig file, in place of KUBECONFIG.")
    private @Nullable Path kubeconfig;

    @Option(
            names = "--context",
            paramLabel = "NAME",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The context, in place of the current one.")
    private @Nullable String context;

    @Option(
            names = "--as",
            paramLabel = "USER",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The user to act as.")
    private @Nullable String asUser;

    @Option(
            names = "--as-group",
            paramLabel = "GROUP",
            scope = CommandLine.ScopeType.INHERIT,
            description = "A group of that user. May be repeated.")
    private List<String> asGroups = new ArrayList<>();

    protected GlobalOptions(Terminal terminal) {
        this.terminal = terminal;
    }

    public Terminal terminal() {
        return terminal;
    }

    public KubernetesClient connect() {
        Config config;
        if (kubeconfig == null) {
            config = Config.autoConfigure(context);
        } else if (Files.isRegularFile(kubeconfig)) {
            config = Config.empty();
            KubeConfigUtils.merge(config, context, KubeConfigUtils.parseConfig(kubeconfig.toFile()));
        } else {
            throw new Problem("there is no kubeconfig file " + kubeconfig);
        }
        // The client would fall back on another context, and a delete must never reach the wrong cluster.
        if (context != null
                && (config.getCurrentContext() == null
                        || !context.equals(config.getCurrentContext().getName()))) {
            throw new Problem("the kubeconfig has no context " + context);
        }
        if (config.getCurrentContext() == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
            throw new Problem("no cluster is configured; set KUBECONFIG, or pass --kubeconfig");
        }
        if (asUser != null) {
            config.setImpersonateUsername(asUser);
            config.setImpersonateGroups(asGroups.toArray(String[]::new));
        } else if (!asGroups.isEmpty()) {
            throw new Problem("--as-group needs a user; pass --as too");
        }
        // This is the field manager too. Flux takes back every change by one whose name begins with kubectl.
        config.setUserAgent("tenant-plugin");
        config.setRequestRetryBackoffLimit(1);
        // The timeout covers the whole response, which for an export can contain every archive.
        config.setRequestTimeout(60_000);
        return Clients.connect(config);
    }
}
