package com.example.tenant.adoption;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Adopt;
import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.backup.StoreCredentials;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.LoginSecrets;
import com.example.tenant.database.Passwords;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.k8s.ResourceDiff;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Stores;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adopts a running Cluster. It is not changed before its archive is recorded, and every later step is idempotent. */
@Shell
public record AdoptionStep(Kube kube, SharedObjects shared, Passwords passwords, String operatorNamespace) {
    /** No watch event reports a pod's change, so this polls. */
    private static final Duration POLL = Duration.ofSeconds(3);

    private static final Duration RESTART_TIMEOUT = Duration.ofHours(1);

    /** If CNPG is going to restart the instances, it has begun within this time. */
    private static final Duration RESTART_BEGINS_WITHIN = Duration.ofMinutes(5);

    /** If postgres.adopt names a Cluster that was never seen, no empty database of that name may be created. */
    public void requireAdoptionApplied(DatabaseSettings settings) {
        Adopt adopt = settings.adopt();
        if (adopt != null && earlierArchives(settings).isEmpty()) {
            throw refused("there is no Cluster " + adopt.name()
                    + " to adopt; correct postgres.adopt, or take it out to get a new database");
        }
    }

    /** Records the Cluster's archive. Returns null while waiting. Throws a {@link Problem} if adoption is refused. */
    public @Nullable TenantArchive record(
            ReconcileContext context, DatabaseSettings settings, Adopt adopt, Cluster cluster) {
        EnvironmentId id = settings.id();
        String uid = cluster.getMetadata().getUid();
        if (!adopt.uid().equals(uid)) {
            throw refused("the Cluster " + adopt.name() + " has the UID " + uid
                    + ", so it is left alone; write that in postgres.adopt to take it over");
        }
        for (ArchiveSpec recorded : earlierArchives(settings)) {
            if (recorded.phase() == TenantArchive.Phase.LIVE) {
                throw refused("this environment already has the Cluster " + recorded.clusterName() + " with the UID "
                        + recorded.clusterUID() + ", whose archive is still Live");
            }
        }
        AdoptionPlan plan = AdoptionPlan.of(
                RunningClusters.read(kube.live(), cluster),
                new AdoptionPlan.Inputs(
                        context.tenant(),
                        settings,
                        kube.caches().allOrFail(TenantArchive.class),
                        !kube.caches().serves(DatabaseRole.class),
                        new ResourceDiff(TenantConventions.INSTANCE),
                        context.now()));
        List<String> obstacles = plan.obstacles().isEmpty()
                ? kube.applier().refusal(plan.desired(), cluster).stream().toList()
                : plan.obstacles();
        if (!obstacles.isEmpty()) {
            throw refused("the Cluster " + adopt.name() + " is left alone: " + String.join("; ", obstacles));
        }
        LoginSecrets.supplied(settings).forEach((role, secret) -> passwords.read(id.namespace(), role, secret));
        StoreConfig store = plan.archive().getSpec().objectStore();
        if (store != null) {
            kube.caches().require(ObjectStore.class);
            if (!copyCredentials(id, store, plan.credentials())) {
                context.pending(ConditionType.DATABASE, id.namespace(), Reason.ADOPTING, "copying the store's keys");
                return null;
            }
            StoreCredentials.require(store, shared.secrets(id.tenant()));
        }
        TenantArchive unused = ArchiveSpecs.withoutCluster(kube.caches().of(TenantArchive.class, id.tenant()), settings)
                .orElse(null);
        TenantArchive archive = unused == null
                ? kube.writer().create(plan.archive())
                : kube.writer().change(unused, plan.archive());
        String adopted = id.namespace() + ": the Cluster " + adopt.name() + " is adopted";
        if (!plan.restarts().isEmpty()) {
            adopted += ", and its instances restart because " + String.join(", and ", plan.restarts());
        }
        kube.inform(context.tenant(), Reason.ADOPTED, adopted + "; " + String.join("; ", plan.changes()));
        return archive;
    }

    private List<ArchiveSpec> earlierArchives(DatabaseSettings settings) {
        return kube.caches().of(TenantArchive.class, settings.id().tenant()).stream()
                .map(TenantArchive::getSpec)
                .filter(recorded ->
                        recorded.environment().equals(settings.id().environment()) && recorded.clusterUID() != null)
                .toList();
    }

    /** Copies the keys so that they outlive the namespace. True if all existed; a new copy triggers another pass. */
    private boolean copyCredentials(EnvironmentId id, StoreConfig store, Map<String, String> originals) {
        Map<String, String> missing = new TreeMap<>(originals);
        missing.keySet().removeIf(name -> shared.secrets(id.tenant()).apply(name) != null);
        missing.forEach((name, from) -> {
            Secret original = kube.live().get(Secret.class, id.namespace(), from);
            Set<String> keys = requireNonNull(Stores.secretKeys(store).get(name));
            if (original == null
                    || !Optionals.orEmpty(original.getData()).keySet().containsAll(keys)) {
                throw refused("the Cluster's store needs the Secret " + from + " in its namespace, with the keys "
                        + String.join(", ", keys));
            }
            Map<String, String> data = new TreeMap<>(original.getData());
            data.keySet().retainAll(keys);
            ObjectMeta metadata = new ObjectMetaBuilder()
                    .withName(name)
                    .withNamespace(operatorNamespace)
                    .build();
            Secret copy =
                    new SecretBuilder().withMetadata(metadata).withData(data).build();
            kube.applier().createOr(copy, earlierTry -> earlierTry);
        });
        return missing.isEmpty();
    }

    /** Call before changing the Cluster. Its own schedules would fail from then on, or duplicate the Tenant's. */
    public void suspendSchedules(Cluster cluster, BackupConfig.Method method) {
        for (ScheduledBackup schedule :
                RunningClusters.read(kube.live(), cluster).supersededBy(method)) {
            kube.writer().patch(schedule, MergePatch.of(schedule, edited -> {
                edited.getSpec().setSuspend(true);
                if (!RunningCluster.takesSnapshots(schedule)) {
                    edited.getSpec().setMethod(Cnpg.method(BackupConfig.Method.PLUGIN));
                    edited.getSpec().setPluginConfiguration(new LocalObjectReference(Cnpg.PLUGIN));
                }
            }));
        }
    }

    /** Creates the schedule once the instances have restarted with the sidecar. A Backup would fail before that. */
    public void schedule(ReconcileContext context, ScheduledBackup desired, Cluster cluster, ArchiveSpec archive) {
        ArchiveSpec.Adoption adoption = requireNonNull(archive.adoption());
        ClusterFacts facts = ClusterFacts.of(cluster);
        String namespace = cluster.getMetadata().getNamespace();
        Instant adopted = Instant.parse(adoption.at());
        boolean restartAhead =
                Optionals.isTrue(adoption.restarts()) && context.now().isBefore(adopted.plus(RESTART_BEGINS_WITHIN));
        if (kube.caches().get(ScheduledBackup.class, namespace, facts.name()) == null
                && facts.store() != null
                && !hasSidecars(facts, restartAhead ? adopted : Instant.MIN)) {
            Finding restarting = Finding.pending(
                    ConditionType.DATABASE, Reason.ADOPTING, "the instances restart to get the backup sidecar");
            context.add(namespace, restarting.withTimeLimit(RESTART_TIMEOUT));
            context.recheckIn(POLL);
        } else {
            kube.applier().takeOver(desired);
        }
    }

    private boolean hasSidecars(ClusterFacts cluster, Instant madeSince) {
        return cluster.hibernated()
                || ClusterObjects.instances(kube.live(), cluster)
                        .allReadyAnd(pod -> !Times.created(pod).isBefore(madeSince)
                                && Stream.concat(
                                                pod.getSpec().getInitContainers().stream(),
                                                pod.getSpec().getContainers().stream())
                                        .anyMatch(
                                                container -> container.getName().equals(Cnpg.SIDECAR)));
    }

    private static Problem refused(String message) {
        return new Problem(Reason.ADOPTION_REFUSED, message);
    }
}
