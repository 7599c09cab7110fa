package com.example.tenant.e2e;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Programs;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.InetAddress;
import java.util.UUID;
import java.util.stream.Stream;

/** A namespace of the suite's own with one pod in it, for a server or for commands. */
final class Workbench implements AutoCloseable {
    final String namespace = "tenant-e2e-" + UUID.randomUUID().toString().substring(0, 8);
    private final Kubectl kubectl;
    private KubernetesClient forwarder;

    Workbench(Kubectl kubectl, String image, String command) {
        this.kubectl = kubectl;
        kubectl.run("create", "namespace", namespace);
        startPod(kubectl, namespace, image, command);
    }

    static void startPod(Kubectl kubectl, String namespace, String image, String command) {
        // The namespace's service account appears a moment later.
        Eventually.holds(() -> kubectl.apply("""
            apiVersion: v1
            kind: Pod
            metadata: {name: bench, namespace: %s, labels: {app: bench}}
            spec:
              containers:
                - name: bench
                  image: %s
                  command: [sh, -c, %s]
                  resources: {requests: {cpu: 10m}}
                  volumeMounts: [{name: data, mountPath: /data}]
              volumes: [{name: data, emptyDir: {}}]
              terminationGracePeriodSeconds: 1
            """.formatted(namespace, image, Json.write(command))));
        kubectl.run("wait", "-n", namespace, "--for=condition=Ready", "pod/bench", "--timeout=300s");
    }

    /** A Service on port 9000, which leads to the pod or to nothing. */
    void serve(String service, boolean reachable) {
        kubectl.apply(
                "---\n{apiVersion: v1, kind: Service, metadata: {name: %s, namespace: %s}, spec: {selector: {app: %s}, ports: [{port: 9000}]}}"
                        .formatted(service, namespace, reachable ? "bench" : "nothing"));
    }

    String endpoint(String service) {
        return "http://" + service + "." + namespace + ".svc:9000";
    }

    /** The port on loopback that leads to the pod's. */
    synchronized int forward(int port) {
        if (forwarder == null) {
            forwarder = kubectl.client();
        }
        return forwarder
                .pods()
                .inNamespace(namespace)
                .withName("bench")
                .portForward(port, InetAddress.getLoopbackAddress(), 0)
                .getLocalPort();
    }

    Programs.Result shell(String script, String input) {
        return kubectl.feed(input, "exec", "-i", "-n", namespace, "bench", "--", "sh", "-ec", script);
    }

    @Override
    public void close() {
        Stream.ofNullable(forwarder).forEach(KubernetesClient::close);
        kubectl.run("delete", "namespace", namespace);
    }
}
