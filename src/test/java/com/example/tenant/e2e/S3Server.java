package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Platform;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** rclone's S3 server. It keeps plain files, which scenarios can damage. */
final class S3Server implements AutoCloseable {
    private final Workbench bench;
    private final Map<String, Platform.Bucket> buckets = new ConcurrentHashMap<>();

    S3Server(Kubectl kubectl, String image, String secretKey) {
        bench = new Workbench(
                kubectl,
                image,
                "mkdir /data/backups && exec rclone serve s3 --config '' --addr :9000 --dir-cache-time 20ms --etag-hash '' --log-file /data/log -v --auth-key %s,%s /data"
                        .formatted(Platform.Bucket.ACCESS_KEY, secretKey));
        Eventually.holds(
                () -> bench.shell("grep -q 'Starting s3 server' /data/log", "").orThrow());
    }

    /** Each scenario reaches the server through a Service of its own, which can be cut. */
    Platform.Bucket bucket(String name) {
        return buckets.computeIfAbsent(name, key -> {
            var bucket = new Behind(bench, name);
            bucket.setReachable(true);
            return bucket;
        });
    }

    private record Behind(Workbench bench, String service) implements Platform.Bucket {
        @Override
        public String endpoint() {
            return bench.endpoint(service);
        }

        @Override
        public String localEndpoint() {
            return "http://127.0.0.1:" + bench.forward(9000);
        }

        /** A Service and its name take effect some time after they are written, and it keeps its open connections. */
        @Override
        public void setReachable(boolean reachable) {
            bench.serve(service, reachable);
            // Where it gets through, the server refuses the unsigned request.
            Eventually.holds(() -> assertThat(probe()).contains(reachable ? "HTTP Error" : "dial tcp"));
            if (!reachable) {
                List<String> earlier = clients();
                Eventually.holds(() -> assertThat(clients()).noneMatch(earlier::contains));
            }
        }

        private String probe() {
            String list = "rclone lsf --config '' --retries 1 --low-level-retries 1 --contimeout 2s :http: --http-url ";
            return bench.shell(list + endpoint(), "").output();
        }

        /** The far end of each established connection. */
        private List<String> clients() {
            return bench.shell("awk '$4 == \"01\" {print $3}' /proc/net/tcp*", "")
                    .orThrow()
                    .lines()
                    .toList();
        }

        @Override
        public String shell(String script) {
            return bench.shell("cd /data/backups; " + script, "").orThrow();
        }
    }

    @Override
    public void close() {
        bench.close();
    }
}
