package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Sample;
import com.example.tenant.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual's policy for a tenant's keys, on a store that enforces policies. */
interface BucketPolicyScenarios extends Scenario {
    String MC =
            "export MC_CONFIG_DIR=/data/.mc MC_UPDATE=off MC_HOST_root=http://root:root-secret@127.0.0.1:9000 MC_HOST_tenant=http://"
                    + Platform.Bucket.ACCESS_KEY + ":" + Platform.Bucket.SECRET_KEY + "@127.0.0.1:9000; ";

    @Test
    default void theManualsPolicyBacksUpAndRestoresAndShowsNoNeighbour() throws IOException {
        Sample tenant = sample().withClass("onExistingArchive: Restore");
        String policy =
                Files.readString(Path.of("examples/bucket-policy.json")).replace("/acme/", "/" + tenant.name + "/");

        String setPolicy = MC + "cat >/data/.policy; mc admin policy create root tenant /data/.policy";
        try (var minio = new Workbench(
                platform().kubectl(),
                RealCluster.setting("E2E_MINIO_IMAGE", "minio/minio:RELEASE.2025-09-07T16-13-09Z"),
                "HOME=/data MINIO_ROOT_USER=root MINIO_ROOT_PASSWORD=root-secret MINIO_UPDATE=off MINIO_BROWSER=off exec minio server /data/store")) {
            minio.serve("s3", true);
            Eventually.holds(
                    () -> minio.shell(MC + "mc mb -p root/backups; mc pipe root/backups/tenants/rival/data.tar", "rows")
                            .orThrow());
            minio.shell(
                            setPolicy
                                    + "; mc admin user add root %1$s %2$s; mc admin policy attach root tenant --user %1$s"
                                            .formatted(Platform.Bucket.ACCESS_KEY, Platform.Bucket.SECRET_KEY),
                            policy)
                    .orThrow();
            tenant.withClass("backup: {objectStore: {endpointURL: '%s'}}", minio.endpoint("s3"))
                    .apply();

            assertThat(withRow(tenant)
                            .delete()
                            .awaitGone()
                            .withoutVolumes()
                            .active()
                            .sql(ROWS))
                    .containsExactly("1");
            assertThat(minio.shell(MC + "mc ls -r tenant/backups/tenants/", "").output())
                    .contains("Access Denied")
                    .doesNotContain("rival");
            Stream.of("cat", "rm", "pipe")
                    .forEach(verb -> assertThat(
                                    minio.shell(MC + "mc " + verb + " tenant/backups/tenants/rival/data.tar", "x")
                                            .output())
                            .as(verb)
                            .containsPattern("Insufficient permissions|Access Denied"));

            // Keys that may not delete leave Barman's retention failing in silence.
            minio.shell(setPolicy, policy.replace("\"s3:DeleteObject\", ", "")).orThrow();
            plugin("backup", tenant.withClass("backup: {retentionPolicy: 1d}").active().name)
                    .succeeded();
            minio.shell(
                            MC + "for info in $(mc find root/backups/" + folder(tenant.newestArchive())
                                    + " --name backup.info); do mc cat $info >/data/.info; "
                                    + "sed -E \"s/^(begin|end)_time=[0-9-]+/\\1_time=$(date -u -d '40 days ago' +%F)/\" /data/.info | mc pipe $info; done",
                            "")
                    .orThrow();
            platform().kubectl().run("delete", "pod", "db-1", "-n", tenant.namespace());
            Eventually.holds(() -> assertThat(
                            platform().kubectl().run("logs", "-n", tenant.namespace(), "db-1", "-c", Cnpg.SIDECAR))
                    .contains("AccessDenied"));
            plugin("archive", "inspect", tenant.archiveName(1));
            assertThat(tenant.await("RetentionApplied", "RetentionFailing")).contains("retentionPolicy 1d");
        }
    }
}
