package com.example.tenant.archive;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.rig.Mutations;
import com.example.tenant.rig.Sample;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Writing the record, and making an archive of a folder again. */
class ArchiveRecordTest {
    private static final String KEY = "db/archive.json";
    private static final Instant NOW = MemoryBucket.minute(100);
    private static final String SEAL = """
            seal: {basis: Final, sealedAt: '2026-03-01T00:09:00Z', backupID: b, clearedUIDs: [cleared-uid], retainedVolumes: [retained-disk],
              snapshots: [{name: s, handle: snapshot-handle, driver: d, labels: {}, annotations: {}}]}""";

    private final MemoryBucket bucket = new MemoryBucket().segments(1, 1, 9);
    private final ArchiveSpec guess = archive(
                    "{namespace: guessed, objectStore: {destinationPath: 's3://of-class', s3Credentials: {accessKeyId: {name: of-class}}}, restorableBy: null, serviceAccountTemplate: null}")
            .getSpec();

    ArchiveRecordTest() {
        bucket.base(1, 2, 3);
    }

    private static TenantArchive archive(String change) {
        return Archives.of(
                new ObjectMeta(), Json.as(Json.merge(Sample.yaml("""
                {tenant: acme, environment: default, life: 2, createdAt: '2026-03-01T00:00:00Z', namespace: acme-default, clusterName: db, clusterUID: uid,
                 tenantSpec: {displayName: Acme}, storage: {size: 1Gi}, databases: [{name: app, owner: app}], method: plugin, serverName: db,
                 objectStore: {destinationPath: 's3://own-bucket', s3Credentials: {accessKeyId: {name: own-secret, key: ID}}}, restorableBy: [friend],
                 serviceAccountTemplate: {metadata: {annotations: {role: own-role}}}}
                """), Sample.yaml(change)), ArchiveSpec.class));
    }

    private Inspection inspect(TenantArchive archive) {
        return new InspectionJob(
                        archive,
                        new ExpectedContents(null, null, List.of(), 0, null, null, null),
                        null,
                        Set.of(),
                        Duration.ZERO,
                        "here")
                .run(bucket, () -> NOW);
    }

    private FoundArchive found() {
        return FoundArchive.in(new BarmanFolder(bucket, "db"), "db", guess, archive -> Optional.empty(), NOW)
                .orElseThrow();
    }

    @Test
    void itFollowsTheArchiveAndHoldsNoLocationOrRight() {
        inspect(archive("{}"));
        MemoryBucket.File written = bucket.files.get(KEY);
        inspect(archive("{}"));
        assertThat(bucket.files.get(KEY)).isSameAs(written);
        inspect(archive(SEAL));
        assertThat(bucket.text(KEY))
                .contains("Final")
                .doesNotContain("own-", "friend", "snapshot-handle", "cleared-uid", "retained-disk");
        ArchiveSpec again = found().archive().getSpec();
        assertThat(List.of(again.namespace(), again.life(), again.phase(), again.objectStore()))
                .containsExactly("acme-default", 2, TenantArchive.Phase.SEALED, guess.objectStore());
        assertThat(found().remark()).isNull();
    }

    @Test
    void whatOnlyAPersonMaySetIsNotTakenFromIt() {
        bucket.put(
                KEY,
                Json.write(Map.of(
                        "format",
                        1,
                        "spec",
                        archive(SEAL + "\ninspection: 'Off'\nlostAt: '2026-03-01T00:00:00Z'")
                                .getSpec())));
        assertThat(Json.write(found().archive().getSpec()))
                .contains("of-class")
                .doesNotContain("own-", "friend", "snapshot-handle", "cleared-uid", "Off", "lostAt");
    }

    @Test
    void aLostOrDiscoveredArchiveAndAnOlderReleaseOverwriteNothing() {
        bucket.put(KEY, "{\"format\": 1}");
        inspect(archive("lostAt: '2026-03-01T00:00:00Z'"));
        TenantArchive discovered = archive(SEAL);
        discovered.getMetadata().getAnnotations().put(MetadataKeys.DISCOVERED, "true");
        inspect(discovered);
        assertThat(bucket.text(KEY)).isEqualTo("{\"format\": 1}");
        bucket.put(KEY, "{\"format\": 2}");
        Inspection inspection = inspect(archive("{}"));
        assertThat(inspection.recordProblem()).contains("newer release");
        assertThat(inspection.verdict()).isEqualTo(Inspection.Verdict.INTACT);
        assertThat(bucket.text(KEY)).isEqualTo("{\"format\": 2}");
    }

    @Test
    void withoutOneTheMajorVersionIsNamedUnlessTheClassHasIt() {
        assertThat(found().remark()).contains("is missing", "from PostgreSQL 17");
        assertThat(FoundArchive.in(
                                new BarmanFolder(bucket, "db"),
                                "db",
                                archive("imageName: postgresql:17.4").getSpec(),
                                archive -> Optional.empty(),
                                NOW)
                        .orElseThrow()
                        .remark())
                .endsWith("is guessed");
    }

    static Stream<Arguments> badRecords() {
        String sound = ArchiveRecord.of(archive("{}").getSpec()).text();
        return Stream.of(
                Arguments.of("larger than 2 MiB", sound + " ".repeat(3 << 20)),
                Arguments.of("truncated", sound.substring(0, 200)),
                Arguments.of("truncated", ""),
                Arguments.of("truncated", "[".repeat(100_000)),
                Arguments.of("format 2", sound.replace("\"format\" : 1", "\"format\" : 2")),
                Arguments.of("wrong type", sound.replace("\"life\" : 2", "\"life\" : []")),
                Arguments.of("another tenant", sound.replace("\"acme\"", "\"rival\"")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("badRecords")
    void aBadOneIsReportedAndTheBackupsAreStillFound(String remark, String text) {
        bucket.put(KEY, text);
        assertThat(found().remark()).contains(remark);
        assertThat(found().archive().getSpec())
                .extracting(ArchiveSpec::tenant, ArchiveSpec::namespace)
                .containsExactly("acme", "guessed");
        assertThat(found().contents().ranges()).hasSize(1);
    }

    @Test
    void noMutationOfItChangesWhoseArchiveItIs() {
        byte[] sound = ArchiveRecord.of(archive(SEAL).getSpec()).text().getBytes(StandardCharsets.UTF_8);
        var random = new Random(3);
        for (int round = 0; round < 3000; round++) {
            bucket.write(KEY, Mutations.of(sound, random));
            assertThat(found().archive().getSpec())
                    .extracting(ArchiveSpec::tenant, ArchiveSpec::environment, ArchiveSpec::objectStore)
                    .containsExactly("acme", "default", guess.objectStore());
        }
    }

    @Test
    void itSuppliesVolumesAndLibrariesButNoImageSecretOrVariable() {
        inspect(archive("""
            sidecarEnv: [{name: HTTPS_PROXY, value: own-proxy}]
            clusterOverlay:
              walStorage: {size: 2Gi, pvcTemplate: {volumeName: own-disk}}
              imagePullSecrets: [{name: own-registry}]
              postgresql: {shared_preload_libraries: [auth_delay], extensions: [{name: x, image: {reference: own-image}}]}
            """));

        assertThat(bucket.text(KEY)).doesNotContain("own-");
        assertThat(found().archive().getSpec().clusterOverlay().toString()).contains("2Gi", "auth_delay");
    }
}
