package com.example.tenant.operator;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Placement;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantSpec;
import com.example.tenant.deletion.Clearance;
import com.example.tenant.deletion.Scratch;
import com.example.tenant.kube.HoldingsReader;
import com.example.tenant.kube.Kube;
import com.example.tenant.kube.RestoreJobs;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.ClusterPhase;
import com.example.tenant.model.Defaults;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Json;
import com.example.tenant.model.Names;
import com.example.tenant.model.Problem;
import com.example.tenant.model.RestoreSource;
import com.example.tenant.model.Times;
import com.example.tenant.postgres.Logins;
import com.example.tenant.postgres.PsqlJobs;
import com.example.tenant.restore.DrillStage;
import com.example.tenant.restore.RestoreSources;
import com.example.tenant.tenancy.DatabasePolicy;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The steps of one drill. Each follows from what the API server holds, and gives the status that comes next. */
record DrillSteps(Kube kube, StoreAccess stores, Passwords passwords, CnpgLocator cnpg) {

    RestoreDrill.Outcome restore(RestoreDrill drill, Instant now) {
        var stage = new DrillStage(drill);
        RestoreDrill.Outcome status = drill.getStatus();
        TenantArchive archive = archive(drill);
        Cluster copy = kube.caches()
                .get(Cluster.class, stage.namespace(), archive.getSpec().clusterName());
        if (copy == null) {
            RestoreSource source = RestoreSources.resolve(
                    archive,
                    drill.getSpec().targetTime(),
                    Optional.ofNullable(status.backupID())
                            .orElse(drill.getSpec().backupID()),
                    HoldingsReader.read(kube.live(), archive.getSpec().namespace()),
                    now);
            if (!Objects.equals(source.backupId(), status.backupID())) {
                // Stored first, so that the status names the backup that was really used even after a crash.
                return new RestoreDrill.Outcome(
                        status.phase(), null, status.namespace(), source.backupId(), status.startedAt(), null, null);
            }
            begin(stage, source);
            return status;
        }
        ClusterFacts facts = ClusterFacts.of(copy);
        if (facts.phase() == ClusterPhase.HEALTHY) {
            return new RestoreDrill.Outcome(
                    RestoreDrill.Phase.CHECKING,
                    null,
                    status.namespace(),
                    status.backupID(),
                    status.startedAt(),
                    null,
                    Duration.between(requireNonNull(Times.instant(status.startedAt())), now)
                            .toSeconds());
        }
        kube.restoreJobs().failure(copy, List.of()).ifPresent(cause -> {
            throw new Problem("RestoreFailed", "the restore failed: " + cause);
        });
        return status.saying(facts.phaseText());
    }

    private void begin(DrillStage stage, RestoreSource source) {
        ArchiveSpec archive = source.spec();
        String owner = stage.subject(archive).owner();
        Namespace scratch = Optional.ofNullable(kube.caches().get(Namespace.class, null, stage.namespace()))
                .orElseGet(() -> kube.applier().createOr(stage.scratch(), existing -> existing));
        if (Scratch.namespace(stage.drill(), scratch).isEmpty()) {
            throw new Problem("NameTaken", "the namespace " + stage.namespace() + " is not this drill's");
        }
        kube.applier()
                .apply(DatabasePolicy.closed(
                        stage.metadata(Names.ISOLATION),
                        Stream.ofNullable(archive.objectStore()).toList(),
                        cnpg.network()));
        stores.lend(
                source,
                archive.clusterName(),
                Defaults.resources(null, Defaults.SIDECAR),
                kube.caches()::sourceSecret,
                stage::metadata);
        passwords.ensure(password ->
                Logins.password(stage.metadata(Names.roleSecret(archive.clusterName(), owner)), owner, password));
        kube.applier().createOr(stage.copy(source, placement(archive)), existing -> existing);
    }

    /** The copy runs where the original would, if its class is still there to say so. */
    private Placement placement(ArchiveSpec archive) {
        var tenant = new Tenant();
        tenant.getMetadata().setName(archive.tenant());
        tenant.setSpec(Json.as(archive.tenantSpec(), TenantSpec.class));
        return EnvironmentSettings.of(tenant).stream()
                .filter(environment -> environment.site().environment().equals(archive.environment()))
                .flatMap(environment ->
                        Stream.ofNullable(kube.caches().get(PostgresClass.class, null, environment.className())))
                .flatMap(postgresClass ->
                        Stream.ofNullable(postgresClass.getSpec().placement()))
                .findFirst()
                .orElse(new Placement(null, null, null));
    }

    RestoreDrill.Outcome check(RestoreDrill drill, Instant now) {
        var stage = new DrillStage(drill);
        Job job = kube.caches().get(Job.class, stage.namespace(), DrillStage.CHECK);
        if (job == null) {
            ArchiveSpec archive = archive(drill).getSpec();
            Cluster copy = kube.caches().get(Cluster.class, stage.namespace(), archive.clusterName());
            if (copy == null) {
                throw new Problem("RestoreFailed", "the restored copy was deleted");
            }
            kube.applier().createOr(stage.check(archive, PsqlJobs.imageOf(copy)), existing -> existing);
            return drill.getStatus();
        }
        if (RestoreJobs.is(job, "Failed")) {
            throw new Problem(
                    "CheckFailed", "the check failed: " + kube.restoreJobs().lastWords(job));
        }
        return RestoreJobs.is(job, "Complete")
                ? drill.getStatus().ended(RestoreDrill.Phase.PASSED, "restored and checked", now)
                : drill.getStatus();
    }

    /** Returns whether all that the drill made has gone. */
    boolean cleanUp(RestoreDrill drill) {
        stores.takeBackSnapshots(drill.getMetadata().getUid(), namespace -> false);
        Optional<Clearance> scratch = Optional.ofNullable(
                        kube.live().get(Namespace.class, null, new DrillStage(drill).namespace()))
                .flatMap(namespace -> Scratch.namespace(drill, namespace));
        scratch.filter(clearance -> !clearance.object().deleting()).ifPresent(kube.remover()::remove);
        return scratch.isEmpty();
    }

    private TenantArchive archive(RestoreDrill drill) {
        String name = drill.getSpec().archive();
        return Optional.ofNullable(kube.caches().get(TenantArchive.class, null, name))
                .or(() -> Optional.ofNullable(kube.live().get(TenantArchive.class, null, name)))
                .orElseThrow(() -> new Problem("RestoreSourceMissing", "there is no TenantArchive " + name));
    }
}
