package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Sample;
import com.example.tenant.scenario.Scenario;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
    default void theManualsPolicyBacksUpAndRestoresWhereOneLimitedToThePathIsRefused() throws IOException {
        Sample tenant = sample().withClass("onExistingArchive: Restore");
        String policy =
                Files.readString(Path.of("examples/bucket-policy.json")).replace("/acme/", "/" + tenant.name + "/");
        ObjectNode limited = Json.read(policy, ObjectNode.class);
        limited.withObject("/Statement/0/Condition/StringLike").put("s3:prefix", "tenants/" + tenant.name + "/*");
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
                            limited.toString())
                    .orThrow();
            tenant.withClass("backup: {objectStore: {endpointURL: '%s'}}", minio.endpoint("s3"))
                    .apply();
            Eventually.holds(() -> assertThat(tenant.await("BackupHealthy", "ArchivingFailing"))
                    .contains("403")
                    .doesNotContain(Platform.Bucket.SECRET_KEY));

            minio.shell(setPolicy, policy).orThrow();
            assertThat(withRow(tenant).delete().awaitGone().active().sql(ROWS)).containsExactly("1");
            assertThat(minio.shell(MC + "mc ls -r tenant/backups", "").orThrow())
                    .contains("tenants/rival/data.tar");
            Stream.of("cat", "rm", "pipe")
                    .forEach(verb -> assertThat(
                                    minio.shell(MC + "mc " + verb + " tenant/backups/tenants/rival/data.tar", "x")
                                            .output())
                            .as(verb)
                            .containsPattern("Insufficient permissions|Access Denied"));
        }
    }
}
