package com.example.tenant.e2e;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.testcontainers.k3s.K3sContainer;
import org.testcontainers.utility.DockerImageName;

/** k3s in Docker, with the upstream releases of cert-manager, CloudNativePG and the Barman Cloud plugin. */
final class K3s implements AutoCloseable {
    private static final List<String> RELEASES = List.of(
            "https://github.com/cert-manager/cert-manager/releases/download/v1.19.1/cert-manager.yaml",
            "https://github.com/cloudnative-pg/cloudnative-pg/releases/download/v1.30.0/cnpg-1.30.0.yaml",
            "https://github.com/cloudnative-pg/plugin-barman-cloud/releases/download/v0.14.0/manifest.yaml");

    private final K3sContainer container = new K3sContainer(DockerImageName.parse("rancher/k3s:v1.34.1-k3s1"));

    Kubectl start() {
        container.start();
        var kubectl = new Kubectl(Unchecked.get(
                () -> Files.writeString(Path.of("target/k3s.kubeconfig"), container.getKubeConfigYaml())));
        for (String release : RELEASES) {
            // cert-manager's webhook answers a little later than its Deployment says.
            Eventually.holds(() -> kubectl.run("apply", "--server-side", "-f", release));
            kubectl.run(
                    "wait", "--for=condition=Available", "deployment", "--all", "--all-namespaces", "--timeout=600s");
        }
        return kubectl;
    }

    @Override
    public void close() {
        container.stop();
    }
}
