package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.Plugin;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.standin.Fault;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A restore from a living database that has no ready instance. */
class UnreadySourceIT {
    private static final String CLONE =
            "environments: [{name: default}, {name: clone, postgres: {restoreFrom: {environment: default%s}}}]";

    @Test
    void aRestartIsWaitedForSoThatTheLatestCommitsAreRestored() {
        Rig rig = Rig.shared();
        Sample tenant = active(rig);
        tenant.sql("create table kept as select 1");
        Instant time = Instant.now();
        stopPrimary(rig, tenant);

        tenant.with(CLONE, ", targetTime: '" + time + "'").apply();
        awaitWaiting(tenant);
        rig.cnpg().mend(tenant.namespace());

        assertThat(tenant.awaitPhase(TenantStatus.Phase.ACTIVE).sql("clone", "select * from kept"))
                .containsExactly("1");
    }

    @Test
    void aSourceThatStaysDownIsRestoredAsFarAsItIsArchived() {
        try (Rig rig = Rig.withoutOperator()) {
            rig.startOperator(Map.of());
            Sample tenant = active(rig);
            tenant.sql("create table kept as select 1");
            Plugin.on(rig.kubectl(), "", "backup", tenant.name).succeeded();
            stopPrimary(rig, tenant);

            tenant.with(CLONE, "").apply();
            awaitWaiting(tenant);
            rig.operator().clock().advance(Duration.ofMinutes(2));

            Eventually.holds(
                    () -> assertThat(tenant.sql("clone", "select * from kept")).containsExactly("1"));
        }
    }

    private static Sample active(Rig rig) {
        Sample tenant = Sample.on(rig);
        return tenant.storingIn(rig.bucket(tenant.name)).active();
    }

    private static void stopPrimary(Rig rig, Sample tenant) {
        rig.cnpg().fail(tenant.namespace(), Fault.PRIMARY_DOWN);
        Eventually.holds(() -> assertThat(tenant.condition("DatabaseReady")).isNotEqualTo("True"));
    }

    private static void awaitWaiting(Sample tenant) {
        Eventually.holds(() -> assertThat(
                        tenant.status().condition("DatabaseReady").orElseThrow().message())
                .contains("for the source database to be ready again"));
        assertThat(tenant.cluster("clone")).isNull();
    }
}
