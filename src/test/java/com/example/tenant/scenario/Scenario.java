package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cli.Plugin;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.drill.Drills;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Sample;
import com.example.tenant.store.Bucket;
import com.example.tenant.util.Json;
import io.cnpg.postgresql.v1.Backup;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** What the scenarios share. Each suite is an interface, so that one cluster can serve them all. */
public interface Scenario {
    String CREATE = "create table rows (n int primary key)";
    String ROWS = "select n from rows order by n";

    Platform platform();

    /** This test's Tenant, with a bucket of its own. */
    Sample sample();

    default Plugin plugin(String... arguments) {
        return Plugin.on(platform().kubectl(), "", arguments);
    }

    default Sample withRow(Sample sample) {
        sample.active().sql(CREATE + "; insert into rows values (1)");
        return sample;
    }

    default String folder(ArchiveSpec archive) {
        return archive.objectStore().destinationPath().replace("s3://backups/", "") + "/" + archive.serverName();
    }

    /** Takes a Backup, and returns it once it has completed. */
    default Backup backUp(Sample tenant, String environment) {
        ArchiveSpec archive = tenant.archives().stream()
                .map(TenantArchive::getSpec)
                .filter(spec -> spec.environment().equals(environment))
                .findFirst()
                .orElseThrow();
        Backup backup = platform()
                .admin()
                .resource(new BackupRequest(archive, ClusterFacts.of(tenant.cluster(environment)), "test", "test")
                        .toBackup(Instant.now()))
                .create();
        Eventually.holds(() -> assertThat(
                        platform().admin().resource(backup).get().getStatus().getPhase())
                .isEqualTo("completed"));
        return platform().admin().resource(backup).get();
    }

    /** Runs a drill to its end. */
    default RestoreDrill drill(Sample tenant, String spec, Object... arguments) {
        var drill = new RestoreDrill();
        drill.getMetadata().setGenerateName(tenant.name + "-");
        drill.setSpec(Json.as(Sample.yaml(spec.formatted(arguments)), RestoreDrill.Spec.class));
        RestoreDrill created = platform().admin().resource(drill).create();
        platform().created(created);
        return Eventually.present(
                () -> Optional.of(platform().admin().resource(created).get())
                        .filter(current -> Drills.phase(current).ended())
                        .orElse(null));
    }

    /** The files of a folder of that bucket. */
    default List<String> files(Platform.Bucket bucket, String folder) {
        return bucket.shell("test ! -d %1$s || (cd %1$s; find . -type f | cut -c3- | sort)".formatted(folder))
                .lines()
                .toList();
    }

    /** The S3 server's client for the bucket "backups", with that secret key. */
    default Bucket client(Platform.Bucket bucket, String secretKey) {
        return LocalStore.open(LocalStore.config(
                "{destinationPath: 's3://backups', endpointURL: '%s', s3Credentials: {accessKeyId: {name: %s}, secretAccessKey: {name: %s}}}",
                bucket.localEndpoint(), Platform.Bucket.ACCESS_KEY, secretKey));
    }

    /** Makes one base backup that many days old. */
    default void age(Bucket bucket, String folder, String backupId, int days) {
        String key = folder + "/base/" + backupId + "/backup.info";
        String info = new String(bucket.read(key, 1 << 20).orElseThrow(), StandardCharsets.UTF_8);
        bucket.write(
                key,
                info.replaceAll(
                                "(?m)^(begin|end)_time=[0-9-]+",
                                "$1_time=" + LocalDate.now(ZoneOffset.UTC).minusDays(days))
                        .getBytes(StandardCharsets.UTF_8));
    }

    /** Makes all of the archive's base backups 40 days old, as far as Barman and an inspection can tell. */
    default void ageBackups(Sample tenant) {
        platform()
                .bucket(tenant.name)
                .shell("sed -i -E \"s/^(begin|end)_time=[0-9-]+/\\1_time=$(date -u -d '40 days ago' +%F)/\" "
                        + folder(tenant.newestArchive()) + "/base/*/backup.info");
    }

    /** By the database's clock. */
    default String now(Sample tenant) {
        return tenant.sql("select to_char(clock_timestamp() at time zone 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS.US\"Z\"')")
                .get(0);
    }
}
