package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.naming.Component;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Sample;
import com.example.tenant.scenario.Scenario;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Databases that start from something that the operator did not write. */
interface OutsideScenarios extends Scenario {

    private void assertNothingIsLent(Sample tenant) {
        Eventually.holds(() -> assertThat(tenant.all(Secret.class)).noneMatch(Component.RESTORE::has));
        assertThat(tenant.all(ObjectStore.class)).hasSize(1);
        assertThat(tenant.cluster().getSpec().getExternalClusters()).isNullOrEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"databases: [legacy]", "databases: [legacy, other], roles: ['*']"})
    default void aPlainPostgresIsImportedWithItsSequences(String what) {
        boolean whole = what.contains("other");
        Sample tenant = sample().withClass("onExistingArchive: Restore")
                .with(
                        "{networkPolicy: {egressIsolation: true}, postgres: {databases: [{name: %s, owner: clerk}]}}",
                        whole ? "legacy" : "shop");
        try (var plain = new Workbench(platform().kubectl(), platform().image(), "sleep infinity")) {
            plain.serve("pg", true);
            plain.shell("""
                echo right >/data/pw; initdb -U postgres -E UTF8 --auth-host=scram-sha-256 --pwfile=/data/pw -D /data/pg >/dev/null
                echo 'host all all all scram-sha-256' >>/data/pg/pg_hba.conf
                pg_ctl -D /data/pg -o '-k /data -h 0.0.0.0 -p 9000' -l /data/log -w start >/dev/null
                psql -h /data -p 9000 -U postgres -q -v ON_ERROR_STOP=1
                """, """
                create role clerk login; create database legacy owner clerk; create database other owner clerk;
                \\c legacy
                set role clerk; create table orders (id serial primary key, text text);
                insert into orders (text) select 'Größe ' || n from generate_series(1, 1000) n;
                """).orThrow();
            String source =
                    "environments: [{name: default, postgres: {restoreFrom: {import: {host: pg." + plain.namespace
                            + ".svc, port: 9000, user: postgres, sslmode: %s, password: {name: 'import-{tenant}', key: password}, "
                            + what + "}}}}]";
            tenant.operatorSecret("import-" + tenant.name, Map.of("password", "not-the-one"))
                    .with(source, "disable")
                    .apply();
            assertThat(tenant.await("DatabaseReady", "RestoreFailed"))
                    .contains("password authentication failed")
                    .doesNotContain("not-the-one");

            tenant.operatorSecret("import-" + tenant.name, Map.of("password", "right"))
                    .with(source, "prefer")
                    .active();
        }

        assertThat(tenant.sql("insert into orders (text) values ('next') returning id"))
                .containsExactly("1001");
        assertThat(tenant.sql("select count(*) from pg_database where datname = 'other'"))
                .containsExactly(whole ? "1" : "0");
        assertThat(tenant.events())
                .anyMatch(event -> event.getMessage().contains("after the dump begins is not copied"));
        assertNothingIsLent(tenant);
        assertThat(tenant.delete().awaitGone().active().sql("select count(*) from orders"))
                .as("it counted once")
                .containsExactly("1001");
    }

    @Test
    default void aForeignBarmanFolderIsRestoredToATimeAndLeftAsItWas() {
        Sample tenant = sample();
        Platform.Bucket bucket = platform().bucket(tenant.name);
        var made = HandMadeCluster.start(platform(), tenant.name + "-old", bucket, 1);
        made.psql("set role app; " + CREATE + "; insert into rows values (1)");
        made.backUp();
        made.psql("insert into rows values (2)");
        String time = made.now();
        made.psql("insert into rows values (3)");
        made.archiveWal();
        platform().kubectl().run("delete", "namespace", made.namespace());
        String files = "find by-hand/" + made.namespace() + " -type f | sort | xargs md5sum";
        String before = bucket.shell(files);
        String request = """
            environments:
              - name: default
                postgres:
                  restoreFrom:
                    targetTime: '%s'
                    folder:
                      serverName: pg
                      objectStore:
                        destinationPath: s3://backups/by-hand/%s
                        endpointURL: %s
                        s3Credentials: {accessKeyId: {name: 'backup-{tenant}', key: ID}, secretAccessKey: {name: 'backup-{tenant}', key: KEY}}
            """;

        tenant.with(request, "2020-01-01T00:00:00Z", made.namespace(), bucket.endpoint())
                .apply();
        assertThat(tenant.await("DatabaseReady", "RestoreFailed"))
                .containsAnyOf("It can restore", "no target backup found");
        tenant.with(request, time, made.namespace(), bucket.endpoint()).active();

        assertThat(tenant.sql(ROWS)).containsExactly("1", "2");
        assertNothingIsLent(tenant);
        assertThat(bucket.shell(files)).isEqualTo(before);
    }
}
