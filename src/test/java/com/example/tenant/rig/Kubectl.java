package com.example.tenant.rig;

import com.example.tenant.k8s.Clients;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** kubectl and a client, bound to one kubeconfig file. */
public record Kubectl(Path kubeconfig) {
    public Programs.Result feed(String input, String... arguments) {
        List<String> command = new ArrayList<>(List.of("kubectl", "--kubeconfig", kubeconfig.toString()));
        command.addAll(List.of(arguments));
        return Programs.run(
                command,
                Map.of(
                        "KUBECACHEDIR",
                        Path.of("target/kubectl-cache").toAbsolutePath().toString()),
                input);
    }

    public Programs.Result attempt(String... arguments) {
        return feed("", arguments);
    }

    public String run(String... arguments) {
        return attempt(arguments).orThrow();
    }

    public String apply(String manifests) {
        return feed(manifests, "apply", "-f", "-").orThrow();
    }

    public Config config() {
        return Config.fromKubeconfig(kubeconfig.toFile());
    }

    public KubernetesClient client() {
        return Clients.connect(config());
    }

    /** The same server, as a service account. */
    public Kubectl as(String namespace, String account, Path file) {
        ObjectNode config = Json.read(run("config", "view", "--minify", "--flatten", "-o", "json"), ObjectNode.class);
        ((ObjectNode) config.at("/users/0"))
                .putObject("user")
                .put(
                        "token",
                        run("create", "token", account, "-n", namespace, "--duration", "12h")
                                .strip());
        return new Kubectl(Unchecked.get(() -> Files.writeString(file, config.toString())));
    }

    /** For a moment a new CRD's conditions are null, and {@code kubectl wait} then fails instead of waiting. */
    public void awaitEstablished(List<String> crds) {
        String[] wait = Stream.concat(Stream.of("wait", "--for=condition=Established", "--timeout=120s"), crds.stream())
                .toArray(String[]::new);
        Eventually.holds(() -> run(wait));
    }

    /** Applies deploy/install.yaml, without the Deployment where the operator runs elsewhere. */
    public void installWithoutDeployment() {
        feed(manifestsWithoutDeployment(), "apply", "--server-side", "-f", "-").orThrow();
        awaitEstablished(List.of(
                "crd/tenants.tenant.example.com",
                "crd/postgresclasses.tenant.example.com",
                "crd/tenantarchives.tenant.example.com",
                "crd/restoredrills.tenant.example.com",
                "crd/historyqueries.tenant.example.com",
                "crd/databaseoperations.tenant.example.com",
                "crd/tenantdatabases.tenant.example.com",
                "crd/databasecopies.tenant.example.com"));
    }

    public static String manifestsWithoutDeployment() {
        return Stream.of(Unchecked.get(() -> Files.readString(Path.of("deploy/install.yaml")))
                        .split("(?m)^---\n"))
                .filter(document -> !document.contains("\nkind: Deployment\n"))
                .collect(Collectors.joining("---\n"));
    }
}
