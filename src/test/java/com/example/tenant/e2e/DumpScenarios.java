package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Sample;
import com.example.tenant.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Handing data over. It takes exec into a pod, which the stand-in does not have. */
interface DumpScenarios extends Scenario {
    String DIGEST = "select count(*) || ' ' || md5(string_agg(text, '' order by n)) from notes";

    @Test
    default void aLivingAndADeletedTenantsDumpsLoadIntoAPlainPostgres(@TempDir Path folder) throws IOException {
        Sample tenant = sample().active();
        tenant.sql(
                "create table notes as select n, 'Größe ' || repeat(md5(n::text), 8) as text from generate_series(1, 100000) n");
        String digest = tenant.sql(DIGEST).get(0);
        Path living = folder.resolve("living.sql");
        plugin("dump", tenant.name, "-f", living.toString()).succeeded();
        assertThat(Files.readString(living)).as("the latest commits").contains("\n100000\tGröße ");

        tenant.delete().awaitGone();
        Path deleted = folder.resolve("deleted.sql");
        plugin("dump", tenant.name, "-e", "default", "-f", deleted.toString()).succeeded();

        try (var plain = new Workbench(platform().kubectl(), platform().image(), "sleep infinity")) {
            plain.shell(
                            "initdb -E UTF8 -D /data/pg >/dev/null; pg_ctl -D /data/pg -o '-k /data' -l /data/log -w start; psql -h /data -q -v ON_ERROR_STOP=1 postgres >/dev/null",
                            Files.readString(deleted))
                    .orThrow();
            assertThat(plain.shell("psql -h /data -At postgres", DIGEST)
                            .orThrow()
                            .strip())
                    .isEqualTo(digest);
        }
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("living.sql", "deleted.sql");
        Eventually.holds(
                () -> assertThat(TenantConventions.live(platform().admin()).of(RestoreDrill.class, tenant.name))
                        .isEmpty());
    }
}
