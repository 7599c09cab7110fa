package com.example.tenant.e2e;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Platform;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** rclone's S3 server in a namespace of its own. It keeps plain files, which scenarios can damage. */
final class S3Server implements AutoCloseable {
    private final String namespace =
            "tenant-e2e-" + UUID.randomUUID().toString().substring(0, 8);
    private final Kubectl kubectl;
    private final Map<String, Platform.Bucket> buckets = new ConcurrentHashMap<>();

    S3Server(Kubectl kubectl, String image) {
        this.kubectl = kubectl;
        kubectl.run("create", "namespace", namespace);
        Eventually.holds(() ->
                kubectl.apply("""
            apiVersion: v1
            kind: Pod
            metadata: {name: s3, namespace: %s, labels: {app: s3}}
            spec:
              containers:
                - name: s3
                  image: %s
                  command: [sh, -c, "mkdir /data/backups && exec rclone serve s3 --config '' --addr :9000 --dir-cache-time 1s --etag-hash '' --auth-key %s,%s /data"]
                  readinessProbe: {tcpSocket: {port: 9000}, periodSeconds: 2}
                  volumeMounts: [{name: data, mountPath: /data}]
              volumes: [{name: data, emptyDir: {}}]
              terminationGracePeriodSeconds: 1
            """.formatted(namespace, image, Platform.Bucket.ACCESS_KEY, Platform.Bucket.SECRET_KEY)));
        kubectl.run("wait", "-n", namespace, "--for=condition=Ready", "pod/s3", "--timeout=300s");
    }

    /** Each scenario reaches the server through a Service of its own, which can be cut. */
    Platform.Bucket bucket(String name) {
        return buckets.computeIfAbsent(name, key -> {
            var bucket = new Behind(name);
            bucket.setReachable(true);
            return bucket;
        });
    }

    private final class Behind implements Platform.Bucket {
        private final String service;

        Behind(String service) {
            this.service = service;
        }

        @Override
        public String endpoint() {
            return "http://" + service + "." + namespace + ".svc:9000";
        }

        @Override
        public void setReachable(boolean reachable) {
            kubectl.apply(
                    "---\n{apiVersion: v1, kind: Service, metadata: {name: %s, namespace: %s}, spec: {selector: {app: %s}, ports: [{port: 9000}]}}"
                            .formatted(service, namespace, reachable ? "s3" : "nothing"));
        }

        @Override
        public String shell(String script) {
            return kubectl.run("exec", "-n", namespace, "s3", "--", "sh", "-ec", "cd /data/backups; " + script);
        }
    }

    @Override
    public void close() {
        kubectl.run("delete", "namespace", namespace);
    }
}
