package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.model.Marks;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Wiretap;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The operator is stopped after every single write, and a new one takes over each time. */
class CrashIT {
    private Rig rig;
    private final List<String> writes = new CopyOnWriteArrayList<>();

    /** Each operator gets one write through. Everything that it tries afterwards is refused, and it is replaced. */
    private void crashAfterEachWriteUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            var written = new AtomicBoolean();
            try (var tap = new Wiretap(rig, (method, uri) -> {
                // Events are no part of the job, and nothing depends on one.
                boolean write = !method.equals("GET") && !uri.getPath().endsWith("/events");
                if (write && !written.getAndSet(true)) {
                    writes.add(method + " " + uri.getPath());
                    return Wiretap.Fate.SENT;
                }
                return write ? Wiretap.Fate.CONFLICT : Wiretap.Fate.SENT;
            })) {
                rig.startOperator(
                        Map.of("RESTART_TIMEOUT", "10m", "BACKUP_START_TIMEOUT", "10m", "BACKUP_TIMEOUT", "10m"), tap);
                Eventually.holds(
                        () -> assertThat(written.get() || done.getAsBoolean()).isTrue());
                rig.stopOperator();
            }
            assertThat(writes.size())
                    .as(
                            "writes, in case they go round in circles; the last were %s",
                            writes.subList(Math.max(0, writes.size() - 3), writes.size()))
                    .isLessThan(200);
        }
    }

    private static List<String> inventory(Sample tenant) {
        return Stream.of(
                        Cluster.class,
                        ObjectStore.class,
                        ScheduledBackup.class,
                        Database.class,
                        Secret.class,
                        NetworkPolicy.class,
                        ResourceQuota.class,
                        LimitRange.class,
                        RoleBinding.class,
                        PersistentVolumeClaim.class)
                .flatMap(type -> tenant.all(type).stream())
                .map(child ->
                        child.getKind() + "/" + child.getMetadata().getName().replace(tenant.name, ""))
                .toList();
    }

    @Test
    void provisioningTeardownWithItsDrillAndRestoreEndTheSame() {
        try (var own = Rig.withoutOperator()) {
            rig = own;
            rig.startOperator(Map.of());
            Sample undisturbed = Sample.on(rig).with("adminUsers: [lead]").active();
            rig.stopOperator();
            Sample tenant = Sample.on(rig)
                    .with("{adminUsers: [lead], deletion: {backup: Verified}}")
                    .withClass("onExistingArchive: Restore");
            BooleanSupplier active = () -> tenant.status().phase() == TenantStatus.Phase.ACTIVE;

            tenant.storingIn(rig.bucket(tenant.name)).apply();
            crashAfterEachWriteUntil(active);
            assertThat(inventory(tenant)).isEqualTo(inventory(undisturbed));
            tenant.sql("create table kept as select 1");

            tenant.delete();
            crashAfterEachWriteUntil(() -> tenant.tenant() == null
                    && rig.admin()
                            .namespaces()
                            .withLabel(Marks.DRILL_UID)
                            .list()
                            .getItems()
                            .isEmpty());
            assertThat(tenant.archives())
                    .singleElement()
                    .satisfies(archive ->
                            assertThat(archive.getSpec().seal().basis()).isEqualTo(Seal.Basis.VERIFIED));
            assertThat(rig.admin()
                            .secrets()
                            .inAnyNamespace()
                            .withLabel(Marks.DRILL_UID)
                            .list()
                            .getItems())
                    .isEmpty();

            tenant.apply();
            crashAfterEachWriteUntil(active);
            assertThat(inventory(tenant)).isEqualTo(inventory(undisturbed));
            assertThat(tenant.archives()).hasSize(2);
            assertThat(tenant.sql("select * from kept")).containsExactly("1");
            undisturbed.assertVolumeSurvives();
            assertThat(writes).hasSizeGreaterThan(50);
            System.out.println("The operator was stopped after each of " + writes.size() + " writes.");
        }
    }
}
