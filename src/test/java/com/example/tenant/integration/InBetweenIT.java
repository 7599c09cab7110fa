package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.naming.Component;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.standin.Fault;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import java.time.Instant;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Duties that go on while an environment is waiting, failing or on its way out. */
class InBetweenIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    @Test
    void aDroppedEnvironmentLosesRemovedSubjectsGainsNoneAndStaysInTheStatus() {
        tenant.with(
                        "{adminUsers: [stays, goes], deletion: {gracePeriod: 1h}, environments: [{name: default, access: [{kind: User, name: own, role: view}]}]}")
                .active()
                .with("{adminUsers: [stays, comes], environments: [{name: other, postgres: {enabled: false}}]}")
                .apply()
                .awaitBlocked("InProgress");
        Eventually.holds(() -> assertThat(tenant.all(RoleBinding.class))
                .flatExtracting(RoleBinding::getSubjects)
                .extracting(Subject::getName)
                .containsExactly("stays"));
        Eventually.holds(() -> assertThat(tenant.status().postgres())
                .extracting(TenantStatus.DatabaseInfo::namespace)
                .containsExactly(tenant.namespace()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres: {className: absent}", "postgres: {storage: {size: 900Gi}}"})
    void rotatedCredentialsArriveDespiteAFaultInTheSpec(String fault) {
        tenant.active()
                .with(fault)
                .apply()
                .awaitPhase(TenantStatus.Phase.DEGRADED)
                .credentials("rotated");
        Eventually.holds(() ->
                assertThat(tenant.secret("default", "backup-" + tenant.name)).containsEntry("KEY", "rotated"));
    }

    @Test
    void aDatabaseBornHibernatedIsNotReadyUntilItHasStarted() {
        rig.cnpg().fail(tenant.namespace(), Fault.NEVER_STARTS);
        tenant.with("postgres: {hibernated: true}").apply().await("DatabaseReady", "ClusterNotReady");
        rig.cnpg().mend(tenant.namespace());
        tenant.awaitPhase(TenantStatus.Phase.ACTIVE);
    }

    @Test
    void clientsComeBackEvenIfTheEnvironmentIsPutBackWrongly() {
        tenant.with("environments: [{name: default}]").active();
        rig.cnpg().fail(tenant.namespace(), Fault.NO_RESTART);
        tenant.with("environments: [{name: other, postgres: {enabled: false}}]").apply();
        Eventually.holds(() ->
                assertThat(ClusterFacts.of(tenant.cluster()).rejectsClients()).isTrue());
        tenant.with("environments: [{name: default, ephemeral: true}]")
                .apply()
                .await("NamespaceReady", "EphemeralChanged");
        Eventually.holds(
                () -> assertThat(ClusterFacts.of(tenant.cluster()).gate()).isEqualTo(GateState.UNTOUCHED));
    }

    @Test
    void anotherTenantsCredentialsLeaveWhenTheReaderIsNoLongerAllowed() {
        String archive = Sample.on(rig).active().archiveName(0);
        Consumer<String> allow = readers -> rig.kubectl()
                .run(
                        "patch",
                        "tenantarchive",
                        archive,
                        "--type=merge",
                        "-p",
                        "spec: {restorableBy: [" + readers + "]}");
        allow.accept(tenant.name);
        rig.cnpg().fail(tenant.namespace(), Fault.NEVER_STARTS);
        tenant.with("environments: [{name: default, postgres: {restoreFrom: {archive: %s}}}]", archive)
                .apply();
        Eventually.holds(tenant::assertVolumeSurvives);
        assertThat(tenant.all(Secret.class)).anyMatch(Component.RESTORE::has);
        allow.accept("");
        tenant.await("DatabaseReady", "RestoreNotAllowed");
        assertThat(tenant.all(Secret.class)).noneMatch(Component.RESTORE::has);
    }

    @Test
    void failedBackupsDoNotPileUpBehindABlockedRemoval() {
        tenant.active();
        rig.cnpg().fail(tenant.namespace(), Fault.BACKUP_FAILS);
        tenant.delete().awaitBlocked("BackupFailed");
        for (int i = 0; i < 6; i++) {
            rig.admin()
                    .resource(new BackupRequest(
                                    tenant.newestArchive(), ClusterFacts.of(tenant.cluster()), "own" + i, "test")
                            .toBackup(Instant.now()))
                    .create();
        }
        Eventually.holds(() -> assertThat(tenant.all(Backup.class))
                .filteredOn(backup -> backup.getMetadata().getName().contains("own"))
                .hasSizeLessThanOrEqualTo(3));
    }
}
