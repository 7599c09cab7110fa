package com.example.tenant.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Finding archives with nothing but a bucket, its keys and the class. */
class DiscoverIT {
    private final Rig rig = Rig.shared();

    private static Plugin discover(Platform platform, Sample ofClass, String... options) {
        return Plugin.on(
                platform.kubectl(),
                "",
                Stream.concat(Stream.of("archive", "discover", "--class", ofClass.name), Stream.of(options))
                        .toArray(String[]::new));
    }

    @Test
    void aNewClusterListsEveryTenantThatItHasKeysForAndRestoresADeletedAndALiveOne() {
        Sample deleted = Sample.on(rig);
        Platform.Bucket bucket = rig.bucket(deleted.name);
        Sample live = Sample.on(rig).with("{displayName: Still here, postgres: {databases: [{name: shop}]}}");
        Sample keyless = Sample.on(rig);
        List<Sample> all = List.of(deleted, live, keyless);
        all.forEach(tenant -> tenant.storingIn(bucket)
                .withClass("backup: {objectStore: {destinationPath: 's3://backups/%s'}}", deleted.name)
                .apply());
        all.forEach(tenant ->
                tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql("create table kept as select '" + tenant.name + "'"));
        Plugin.on(rig.kubectl(), "", "backup", live.name).succeeded();
        deleted.delete().awaitGone();
        Eventually.holds(
                () -> bucket.shell("grep -q Final " + deleted.name + "/" + deleted.name + "/*/*/archive.json"));

        try (Platform.Elsewhere elsewhere = rig.elsewhere(List.of())) {
            Platform rebuilt = elsewhere.platform();
            List<Sample> moved = Stream.of(deleted, live)
                    .map(tenant -> tenant.movedTo(rebuilt).applyClass())
                    .toList();
            assertThat(discover(rebuilt, live, "--dry-run").succeeded())
                    .contains(deleted.archiveName(0), live.archiveName(0), "new")
                    .doesNotContain(keyless.name + "-");
            assertThat(moved.get(0).archives()).isEmpty();
            assertThat(discover(rebuilt, live).succeeded().lines().skip(1))
                    .hasSize(2)
                    .allMatch(line -> line.endsWith("imported"));
            assertThat(discover(rebuilt, live).succeeded().lines().skip(1))
                    .hasSize(2)
                    .allMatch(line -> line.endsWith("known"));

            Plugin unconfirmed = Plugin.on(rebuilt.kubectl(), "", "restore", live.name);
            unconfirmed.failedWith("not confirmed");
            assertThat(unconfirmed.out()).contains("comes from the store", "Still here");
            assertThat(moved.get(1).tenant()).isNull();
            for (Sample tenant : moved) {
                Plugin.on(rebuilt.kubectl(), tenant.name + "\n", "restore", tenant.name, "--timeout", "5m")
                        .succeeded();
                assertThat(tenant.sql("select * from kept")).containsExactly(tenant.name);
            }
        }
    }

    @Test
    void aRecordThatClaimsWhatIsAnothersIsReportedAndNotBelieved() {
        Sample tenant = Sample.on(rig);
        Platform.Bucket bucket = rig.bucket(tenant.name);
        tenant.storingIn(bucket).active().await("StoreInspected", "AsDesired");
        bucket.shell("""
                cd tenants/%1$s/default; own=$(ls); mkdir 'stray folder' empty; touch stray-file
                forge() { cp -r $own $1; sed -i "s/$own/$1/; $2" $1/archive.json; }
                forge a 's/"tenant" : "[^"]*"/"tenant" : "rival"/'
                forge b 's/"namespace" : "[^"]*"/"namespace" : "kube-system"/'
                forge c ''
                forge d 's/"displayName"/"noSuchField"/'
                """.formatted(tenant.name));
        Plugin found = discover(rig, tenant, tenant.name);
        assertThat(found.succeeded().lines().skip(1)).hasSize(5);
        assertThat(found.err())
                .contains(
                        "claims another tenant",
                        "claims the namespace kube-system",
                        "claims the Cluster of",
                        "noSuchField");
        assertThat(tenant.archives())
                .hasSize(5)
                .allSatisfy(archive -> assertThat(archive.getSpec().namespace()).isEqualTo(tenant.namespace()))
                .extracting(archive -> archive.getSpec().clusterUID())
                .doesNotHaveDuplicates();
        assertThat(Sample.named(rig, "rival").archives()).isEmpty();

        discover(rig, tenant, "nobody").failedWith("no Secret that matches backup-{tenant} for nobody");
        tenant.credentials("wrong-key");
        discover(rig, tenant, tenant.name).failedWith(tenant.name + ": the store denied access");
    }
}
