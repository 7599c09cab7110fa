package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Sample;
import com.example.tenant.scenario.UpgradeScenarios;
import com.example.tenant.settings.Image;
import io.fabric8.kubernetes.api.model.Pod;
import org.junit.jupiter.api.Test;

/** What only the real pg_upgrade can show. */
interface KilledUpgradeScenarios extends UpgradeScenarios {
    /** pg_upgrade renames the old control file just before it links. This waits for the first link too. */
    String KILL_WHILE_LINKING = """
            cd /var/lib/postgresql/data
            until [ -e pgdata/global/pg_control.old ]; do :; done
            for process in /proc/[0-9]*; do [ "$(cat $process/comm)" != pg_upgrade ] || upgrade=${process#/proc/}; done
            until [ -n "$(find pgdata/base -type f -links 2 -print -quit)" ]; do :; done
            kill -9 $upgrade && echo killed
            """;

    @Test
    default void anUpgradeThatIsKilledWhileItLinksEndsWithTheOldVersionServing() {
        Sample tenant = withRow(sample());
        // Many files, so that the linking takes a moment.
        for (int batch = 0; batch < 4; batch++) {
            tenant.sql("do $$ begin for n in 1..500 loop execute format('create table filler_" + batch
                    + "_%s (n text primary key)', n); end loop; end $$");
        }
        upgraded(tenant).apply().awaitOperation(0, DatabaseOperation.Phase.SWITCHING);
        String pod = Eventually.present(() -> tenant.all(Pod.class).stream()
                .filter(one -> one.getMetadata().getName().contains("major-upgrade")
                        && "Running".equals(one.getStatus().getPhase()))
                .findFirst()
                .orElseThrow()
                .getMetadata()
                .getName());

        Programs.Result killed = platform()
                .kubectl()
                .attempt(
                        "exec",
                        "-n",
                        tenant.namespace(),
                        pod,
                        "-c",
                        "major-upgrade",
                        "--",
                        "sh",
                        "-c",
                        KILL_WHILE_LINKING);

        assertThat(killed.output()).contains("killed");
        assertThat(tenant.await("UpToDate", "UpgradeFailed")).contains("is unchanged");
        assertThat(tenant.sql("select split_part(current_setting('server_version'), '.', 1)"))
                .containsExactly(String.valueOf(new Image(platform().image(), null).major()));
        tenant.sql("insert into rows values (2)");
        assertThat(tenant.sql(ROWS)).containsExactly("1", "2");
        assertRestores(tenant, 0, 2);
    }
}
