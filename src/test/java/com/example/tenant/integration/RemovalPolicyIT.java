package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.standin.Fault;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.fabric8.kubernetes.api.model.Event;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Grace periods, calling off, retaining, and ephemeral environments. */
class RemovalPolicyIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    @Test
    void aRetainedDatabaseStaysWhenItsTenantComesBackWithoutIt() {
        tenant.with("deletion: {policy: Retain}").active().delete().awaitGone();
        tenant.with("{deletion: null, postgres: {enabled: false}}").active();
        tenant.awaitAnotherPass();
        assertThat(tenant.status().removals()).isNull();
        tenant.assertVolumeSurvives();
    }

    @Test
    void aDroppedEnvironmentServesThroughItsOwnGracePeriodAndCanBePutBack() {
        String both =
                "environments: [{name: default, deletion: {gracePeriod: %s}}, {name: other, postgres: {enabled: false}}]";
        String one = "environments: [{name: other, postgres: {enabled: false}}]";
        tenant.with(both, "1h").active().with(one).apply();
        Eventually.holds(() -> assertThat(tenant.awaitBlocked("InProgress")).contains("until the grace period ends"));
        assertThat(tenant.all(Backup.class)).hasSize(1);

        assertThat(tenant.with(both, "2s").active().status().removals()).isNull();
        tenant.with(one).apply().awaitNamespaceGone("default");
        assertThat(tenant.newestArchive().seal().basis()).isEqualTo(Seal.Basis.FINAL);
        Eventually.holds(() -> assertThat(tenant.status().namespaces()).containsExactly(tenant.namespace("other")));
    }

    @Test
    void retainCallsOffADeletionAndTheTenantFindsItsDatabaseAgain() {
        tenant.storingIn(rig.bucket(tenant.name)).active().sql("create table kept as select 1");
        String uid = tenant.clusterUid();
        rig.cnpg().fail(tenant.namespace(), Fault.FINAL_BACKUP_HANGS);
        tenant.delete();
        Eventually.holds(() -> assertThat(tenant.all(Backup.class))
                .anyMatch(backup -> backup.getMetadata().getName().contains("final")));

        tenant.with("deletion: {policy: Retain}").applyTenant().awaitGone();

        assertThat(ClusterFacts.of(tenant.cluster()).gate()).isEqualTo(GateState.UNTOUCHED);
        assertThat(tenant.newestArchive().phase()).isEqualTo(TenantArchive.Phase.LIVE);
        assertThat(tenant.with("deletion: null").active().sql("select * from kept"))
                .containsExactly("1");
        assertThat(tenant.clusterUid()).isEqualTo(uid);
    }

    @Test
    void aRetainedEnvironmentStaysWhenThePolicyChangesLater() {
        tenant.with("{deletion: {policy: Retain}, environments: [{name: default}, {name: b, ephemeral: true}]}")
                .active()
                .with("environments: [{name: b, ephemeral: true}]")
                .active();
        Eventually.holds(
                () -> assertThat(tenant.events()).extracting(Event::getReason).contains("Retained"));
        tenant.with("deletion: null").active().delete().awaitGone().assertVolumeSurvives();
    }

    @Test
    void anEphemeralEnvironmentHasNoBackupsAndGoesAtOnce() {
        tenant.with(
                        "{deletion: {gracePeriod: 1h}, environments: [{name: default, ephemeral: true}, {name: b, postgres: {enabled: false}}]}")
                .active();
        assertThat(Stream.of(ObjectStore.class, ScheduledBackup.class).flatMap(type -> tenant.all(type).stream()))
                .isEmpty();
        tenant.with("environments: [{name: b, postgres: {enabled: false}}]")
                .apply()
                .awaitNamespaceGone("default");
        assertThat(tenant.archives()).isEmpty();
    }
}
