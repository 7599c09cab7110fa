package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Wiretap;
import com.example.tenant.standin.Fault;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The API server, failing and changing things at the worst moment. */
@Execution(ExecutionMode.SAME_THREAD)
class UnreliableApiIT {
    private static Rig rig;

    @BeforeAll
    static void start() {
        rig = Rig.withoutOperator();
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @AfterEach
    void stopOperator() {
        rig.stopOperator();
    }

    @Test
    void everythingConvergesWithAFifthOfAllCallsFailingAndARestart() {
        var random = new Random(7);
        var failed = new AtomicInteger();
        try (var tap = new Wiretap(
                rig.asOperator(),
                (method, uri) -> random.nextInt(5) > 0
                        ? Wiretap.Fate.SENT
                        : Wiretap.Fate.values()[1 + failed.getAndIncrement() % 5])) {
            rig.startOperator(Map.of("RESTART_TIMEOUT", "10m", "BACKUP_START_TIMEOUT", "10m"), tap);
            Sample tenant = Sample.on(rig).withClass("onExistingArchive: Restore");
            tenant.storingIn(rig.bucket(tenant.name)).active().sql("create table kept as select 1");

            tenant.delete();
            Eventually.holds(() -> assertThat(tenant.all(Backup.class)).hasSizeGreaterThan(1));
            rig.plane().restartApiServer();
            Eventually.within(
                    Duration.ofMinutes(8), () -> assertThat(tenant.tenant()).isNull());

            assertThat(tenant.active().sql("select * from kept")).containsExactly("1");
            assertThat(tenant.archives())
                    .extracting(archive -> archive.getSpec().phase())
                    .containsExactly(TenantArchive.Phase.SEALED, TenantArchive.Phase.LIVE);
            assertThat(failed).hasValueGreaterThan(50);
        }
    }

    @Test
    void aTenantThatIsAppliedAgainWhileItsNamesakeIsBeingReleasedKeepsItsFinalizerAndIsServed() {
        Sample tenant = Sample.on(rig).with("postgres: {enabled: false}");
        var replaced = new CompletableFuture<String>();
        try (var tap = new Wiretap(rig.asOperator(), (method, uri) -> {
            if (method.equals("PATCH")
                    && uri.getPath().endsWith("/tenants/" + tenant.name)
                    && !replaced.isDone()
                    && tenant.tenant().isMarkedForDeletion()) {
                // As if a first try had got through and only its answer were lost.
                rig.kubectl().run("patch", "tenant", tenant.name, "--type=merge", "-p", "metadata: {finalizers: null}");
                rig.kubectl().apply(withFinalizer(tenant));
                replaced.complete(tenant.tenant().getMetadata().getUid());
            }
            return Wiretap.Fate.SENT;
        })) {
            rig.startOperator(Map.of(), tap);
            tenant.active().delete();
            String uid = Eventually.present(() -> replaced.getNow(null));

            Tenant served = tenant.awaitPhase(TenantStatus.Phase.ACTIVE).tenant();

            assertThat(served.getMetadata().getUid()).isEqualTo(uid);
            assertThat(served.getFinalizers()).containsExactly(MetadataKeys.FINALIZER);
            assertThat(served.getMetadata().getManagedFields())
                    .as("the finalizer was never taken off and put back")
                    .noneMatch(entry ->
                            entry.getManager().equals(MetadataKeys.OPERATOR) && entry.getSubresource() == null);
        }
    }

    /** As a manifest that was saved from the cluster has it. */
    private static String withFinalizer(Sample tenant) {
        return """
            apiVersion: tenant.example.com/v1
            kind: Tenant
            metadata: {name: %1$s, finalizers: [%2$s]}
            spec: {displayName: Again, namespacePrefix: %1$s, postgres: {enabled: false}}
            """.formatted(tenant.name, MetadataKeys.FINALIZER);
    }

    /** The last write before the delete marks the point of no return. */
    private static boolean commits(Sample tenant, String method, URI uri) {
        return method.equals("PUT")
                && uri.getPath().endsWith(tenant.name + "/status")
                && tenant.archives().stream()
                        .anyMatch(archive -> archive.getSpec().seal() != null);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBackupThatChangesOrVanishesBetweenTheCheckAndTheDeleteStopsIt(boolean vanishes) {
        Sample tenant = Sample.on(rig).with("deletion: {backup: Recent}");
        var struck = new AtomicBoolean();
        try (var tap = new Wiretap(rig.asOperator(), (method, uri) -> {
            if (commits(tenant, method, uri) && !struck.getAndSet(true)) {
                rig.cnpg().fail(tenant.namespace(), Fault.BACKUP_FAILS);
                Resource<Backup> backup =
                        rig.admin().resource(tenant.all(Backup.class).get(0));
                if (vanishes) {
                    backup.delete();
                } else {
                    backup.subresource("status")
                            .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"status\": {\"phase\": \"failed\"}}");
                }
            }
            return Wiretap.Fate.SENT;
        })) {
            rig.startOperator(Map.of(), tap);
            tenant.active().delete().awaitBlocked("BackupFailed");
            tenant.assertVolumeSurvives();
            assertThat(tenant.status().removals().get(0).committedAt()).isNotNull();
            assertThat(tenant.newestArchive().seal()).isNull();
            rig.cnpg().mend(tenant.namespace());
            tenant.awaitGone();
        }
    }
}
