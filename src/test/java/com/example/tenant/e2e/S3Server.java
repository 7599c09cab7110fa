package com.example.tenant.e2e;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Platform;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** rclone's S3 server. It keeps plain files, which scenarios can damage. */
final class S3Server implements AutoCloseable {
    private final Workbench bench;
    private final Map<String, Platform.Bucket> buckets = new ConcurrentHashMap<>();

    S3Server(Kubectl kubectl, String image) {
        bench = new Workbench(
                kubectl,
                image,
                "mkdir /data/backups && exec rclone serve s3 --config '' --addr :9000 --dir-cache-time 1s --etag-hash '' --log-file /data/log -v --auth-key %s,%s /data"
                        .formatted(Platform.Bucket.ACCESS_KEY, Platform.Bucket.SECRET_KEY));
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
        public void setReachable(boolean reachable) {
            bench.serve(service, reachable);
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
