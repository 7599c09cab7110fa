package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Seal;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Writes;
import com.example.tenant.scenario.Scenario;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.net.URI;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a clusterOverlay and a sidecar's variables let in must survive the gate. */
interface OverlayScenarios extends Scenario {
    String TRAITS = """
        select concat_ws(' ', (select name from pg_settings where name like 'auth_delay.%'), current_setting('synchronous_standby_names') <> '',
            'Ä' ilike 'ä', current_setting('data_checksums'), (select count(*) from far))""";

    /** Refuses what stores that predate the newer checksums do, and passes the rest on with its signature intact. */
    String PROXY = """
        import http.client, http.server, sys
        class Proxy(http.server.BaseHTTPRequestHandler):
            def forward(self) -> None:
                if any('checksum' in name.lower() or name.lower() == 'x-amz-trailer' for name in self.headers):
                    self.rfile.read(int(self.headers.get('Content-Length', 0)))
                    self.send_error(501, 'NotImplemented')
                    return
                store = http.client.HTTPConnection(sys.argv[1], 9000)
                headers = {name: value for name, value in self.headers.items() if name.lower() != 'expect'}
                store.request(self.command, self.path, self.rfile.read(int(self.headers.get('Content-Length', 0))), headers)
                answer = store.getresponse()
                body = answer.read()
                self.send_response_only(answer.status)
                for name, value in answer.getheaders():
                    if name.lower() != 'transfer-encoding':
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)
            do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = forward
        http.server.ThreadingHTTPServer(('', 9000), Proxy).serve_forever()
        """;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    default void walStorageSynchronousCommitsALibraryAndALocaleSurviveAVerifiedDeletion(boolean snapshots) {
        Sample tenant = sample().withClass("""
            instances: 2
            onExistingArchive: Restore
            deletion: {backup: Verified}
            drill: {query: "select current_setting('synchronous_commit') = 'on' and count(*) = 1 from far"}
            clusterOverlay:
              primaryUpdateMethod: switchover
              walStorage: {size: 1Gi}
              tablespaces: [{name: cold_data, storage: {size: 1Gi}}]
              bootstrap: {initdb: {localeCollate: C.UTF-8, localeCType: C.UTF-8, dataChecksums: true}}
              postgresql: {synchronous: {method: any, number: 1}, shared_preload_libraries: [auth_delay]}
            """);
        if (snapshots) {
            Platform.Snapshots driver = platform()
                    .snapshots()
                    .orElseGet(() -> Assumptions.abort("the cluster cannot take volume snapshots"));
            tenant.withClass(
                    """
                storage: {storageClass: %1$s}
                clusterOverlay: {walStorage: {storageClass: %1$s}, tablespaces: [{name: cold_data, storage: {size: 1Gi, storageClass: %1$s}}]}
                backup: {method: volumeSnapshot, volumeSnapshot: {className: %2$s}}
                """,
                    driver.storageClass(),
                    driver.snapshotClass().at("/metadata/name").asText());
        }
        tenant.active();
        Eventually.holds(() -> tenant.sql(CREATE + "; create table far tablespace cold_data as select 1"));
        assertThat(plugin("tree", tenant.name).succeeded())
                .contains("PersistentVolumeClaim/db-1-wal", "PersistentVolumeClaim/db-2-tbs-cold-data");
        Stream.of("db-1-wal", "db-1-tbs-cold-data")
                .forEach(claim -> assertThat(platform()
                                .kubectl()
                                .attempt("delete", "--dry-run=server", "-n", tenant.namespace(), "pvc", claim)
                                .output())
                        .contains("holds a tenant's database"));
        var writes = new Writes(() -> tenant.connect("default"));
        try (writes) {
            writes.awaitMore();
            if (snapshots) {
                // The hostpath driver copies files, and fails on one that is written meanwhile.
                writes.close();
            }
            tenant.delete().awaitGone();
        }
        assertThat(tenant.newestArchive().seal().basis()).isEqualTo(Seal.Basis.VERIFIED);

        // What the backups need comes from the archive, and the rest from the class.
        tenant.withClass(
                        "clusterOverlay: {walStorage: null, tablespaces: null, bootstrap: null, postgresql: {shared_preload_libraries: null}}")
                .active();

        assertThat(tenant.sql("select count(*) from rows where n <= " + writes.acknowledged()))
                .containsExactly(String.valueOf(writes.acknowledged()));
        assertThat(tenant.sql(TRAITS)).containsExactly("auth_delay.milliseconds t t on 1");
        assertThat(tenant.all(PersistentVolumeClaim.class))
                .hasSize(6)
                .anyMatch(claim -> claim.getMetadata().getName().equals("db-1-wal"));

        tenant.withClass("instances: 1").apply();
        Eventually.holds(() -> assertThat(tenant.sql(TRAITS)).containsExactly("auth_delay.milliseconds f t on 1"));
        tenant.sql("insert into far values (2)");
        Eventually.holds(
                () -> assertThat(tenant.all(PersistentVolumeClaim.class)).hasSize(3));
    }

    @Test
    default void whatTheWebhookRefusesIsReportedAndTheRestIsApplied() {
        Sample tenant = withRow(sample().withClass("clusterOverlay: {walStorage: {size: 2Gi}}"));

        tenant.withClass(
                        "clusterOverlay: {walStorage: {size: 1Gi}, postgresUID: 999, description: applied, monitoring: {misspelt: true}}")
                .apply();

        assertThat(tenant.await("DatabaseReady", "OverlayRefused"))
                .contains(
                        "can't shrink existing storage",
                        "UID is an immutable field",
                        "unknown field \"spec.monitoring.misspelt\"");
        assertThat(tenant.cluster().getSpec().getAdditionalProperties())
                .containsEntry("description", "applied")
                .hasEntrySatisfying(
                        "walStorage", wal -> assertThat(Json.write(wal)).contains("2Gi"));
        tenant.withClass("clusterOverlay: {walStorage: null, postgresUID: null, monitoring: null}")
                .apply();
        Eventually.holds(() -> assertThat(tenant.await("DatabaseReady", "OverlayRefused"))
                .contains("walStorage cannot be disabled")
                .doesNotContain("UID"));
        assertThat(tenant.withClass("clusterOverlay: {walStorage: {size: 2Gi}}")
                        .active()
                        .sql(ROWS))
                .containsExactly("1");
    }

    @Test
    default void backupsADrillAndARestoreWorkThroughAProxyThatRefusesTheNewerChecksums() {
        Sample tenant = sample().withClass("{onExistingArchive: Restore, deletion: {backup: Verified}}");
        String store = URI.create(platform().bucket(tenant.name).endpoint()).getHost();
        try (var proxy = new Workbench(
                platform().kubectl(),
                platform().image(),
                "until [ -f /data/proxy.py ]; do sleep 1; done; exec python3 /data/proxy.py " + store)) {
            proxy.shell("cat >/data/new; mv /data/new /data/proxy.py", PROXY).orThrow();
            proxy.serve("s3", true);
            tenant.withClass("backup: {objectStore: {endpointURL: '%s'}}", proxy.endpoint("s3"))
                    .apply();
            Eventually.holds(() -> assertThat(tenant.await("BackupHealthy", "ArchivingFailing"))
                    .contains("501"));

            tenant.withClass(
                    "backup: {sidecarEnv: [{name: AWS_REQUEST_CHECKSUM_CALCULATION, value: when_required}, {name: AWS_RESPONSE_CHECKSUM_VALIDATION, value: when_required}]}");

            assertThat(withRow(tenant)
                            .delete()
                            .awaitGone()
                            .newestArchive()
                            .seal()
                            .basis())
                    .isEqualTo(Seal.Basis.VERIFIED);
            assertThat(tenant.active().sql(ROWS)).containsExactly("1");
        }
    }
}
