package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Sample;
import com.example.tenant.scenario.Scenario;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A hold binds Barman itself. It stops the operator, so nothing else may run meanwhile. */
@Isolated
class HoldE2E implements Scenario {
    private final RealCluster cluster = RealCluster.connect();

    @AfterEach
    void cleanUp() {
        cluster.close();
    }

    @Override
    public Platform platform() {
        return cluster;
    }

    @Override
    public Sample sample() {
        Sample tenant = Sample.on(cluster);
        return tenant.storingIn(cluster.bucket(tenant.name));
    }

    /** The server remembers each upload's checksum, which Barman checks, so the edited files are uploaded anew. */
    @Override
    public void ageBackups(Sample tenant) {
        Scenario.super.ageBackups(tenant);
        cluster.bucket(tenant.name).shell("""
for info in %s/base/*/backup.info; do
  cp $info /data/.info
  rclone copyto --config= --ignore-times --s3-provider Other --s3-endpoint http://127.0.0.1:9000 \
    --s3-access-key-id %s --s3-secret-access-key %s /data/.info :s3:backups/$info || exit 1
done
""".formatted(
                        folder(tenant.newestArchive()), Platform.Bucket.ACCESS_KEY, Platform.Bucket.SECRET_KEY));
    }

    /** The sidecar applies the policy when it starts. */
    private void restart(Sample tenant) {
        cluster.kubectl().run("delete", "pod", "db-1", "-n", tenant.namespace());
        tenant.sql("select 1");
    }

    @Test
    void heldBackupsOutlastARetentionPolicyThatIsPutBackWhileTheOperatorIsStopped() {
        assumeTrue(cluster.operator() != null, "the chart's operator cannot be stopped from here");
        Sample tenant = withRow(sample().withClass("backup: {retentionPolicy: 1d}"));
        backUp(tenant, "default");
        plugin("archive", "hold", tenant.name, "--name", "case", "--reason", "a court")
                .succeeded();
        String folder = folder(tenant.newestArchive());
        Supplier<List<String>> files = () -> cluster.bucket(tenant.name)
                .shell("cd " + folder + "; find base wals -type f")
                .lines()
                .toList();
        List<String> held = files.get();

        cluster.operator().stop();
        try {
            // Of these two, the first has no mark, and its end shows that retention has run.
            String unheld = backUp(tenant, "default").getStatus().getBackupId();
            backUp(tenant, "default");
            ageBackups(tenant);
            cluster.kubectl()
                    .run(
                            "patch",
                            "objectstore",
                            "db",
                            "-n",
                            tenant.namespace(),
                            "--type=merge",
                            "-p",
                            "spec: {retentionPolicy: 1d}");
            restart(tenant);
            Eventually.holds(() -> assertThat(files.get()).noneMatch(file -> file.contains(unheld)));
            assertThat(files.get()).containsAll(held);
        } finally {
            cluster.operator().start(Map.of());
        }

        plugin("archive", "release", tenant.name, "--name", "case").succeeded();
        tenant.await("RetentionApplied", "RetentionFailing");
        restart(tenant);
        Eventually.holds(() -> assertThat(files.get())
                .filteredOn(file -> file.startsWith("base/"))
                .isNotEmpty()
                .doesNotContainAnyElementsOf(held));
    }
}
