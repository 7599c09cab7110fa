package com.example.tenant.selfservice;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.Location;
import com.example.tenant.archive.Audit;
import com.example.tenant.archive.AuditWriter;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.CnpgVersion;
import com.example.tenant.cnpg.CnpgVersions;
import com.example.tenant.cnpg.JobResult;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.database.Passwords;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.restore.ClusterRestore;
import com.example.tenant.restore.RestoreCheck;
import com.example.tenant.restore.RestoreRequest;
import com.example.tenant.restore.RestoreSource;
import com.example.tenant.restore.RestoreState;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Stores;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Takes a copy that has a slot from request to running database. Each step is derived from the stored objects. */
@Shell
public record CopySteps(Kube kube, Passwords passwords, ClusterRestore restore) {

    private static final Duration CHECK_TIMEOUT = Duration.ofMinutes(1);

    /** {@code others} are the Clusters of the namespace's other copies. */
    CopyState start(CopyContext home, CopyObjects copy, List<String> others, Instant now) {
        CopySource source = home.source(copy.targetTime()).orElse(null);
        if (source == null) {
            return new CopyState(Reason.WAITING, "the database is being set up, changed or removed");
        }
        if (!source.hasBackup(now)) {
            return new CopyState(Reason.WAITING, "the database has no backup yet");
        }
        ClusterRestore.Lookup found;
        try {
            source.requireReachable(copy, now);
            Optional<CopyState> obstacle = nameTaken(copy)
                    .or(() -> cnpgTooOld(source))
                    .or(() -> quotaExceeded(home, source, others))
                    .or(() -> source.unarchivedCommits(copy));
            if (obstacle.isPresent()) {
                return obstacle.get();
            }
            found = restore.source(
                    RestoreRequest.of(source.archive(), copy.targetTime(), Location.Choice.OBJECT_STORE)
                            .beforeTransaction(copy.targetXid()),
                    copy.uid(),
                    kube.caches());
        } catch (Problem problem) {
            if (!problem.reason().has(Reason.Trait.RESTORE_IMPOSSIBLE)) {
                throw problem;
            }
            return source.outOfRange(copy, now);
        }
        RestoreSource chosen = found.source();
        if (chosen == null) {
            return new CopyState(
                    Reason.WAITING,
                    LastInspection.of(source.archive()).fault().isPresent()
                            ? "the backup store cannot be read; tell the platform team"
                            : requireNonNull(found.awaited()));
        }
        Cluster cluster = copy.cluster(source.settings(), chosen);
        AuditEntry entry = Audit.entry(
                Times.created(copy.request()),
                AuditEntry.Action.COPY,
                copy.namespace() + "/" + copy.request().name(),
                null,
                copy.target().map(target -> "as " + target).orElse(null));
        new AuditWriter(kube).note(chosen.name(), entry);
        ensureSecret(source.settings().id(), copy, cluster);
        kube.applier().createOr(cluster, existing -> existing);
        return restoring(copy);
    }

    private Optional<CopyState> nameTaken(CopyObjects copy) {
        return kube.live()
                .find(Secret.class, copy.namespace(), copy.secretName())
                .filter(secret -> !copy.owns(secret))
                .map(secret -> new CopyState(
                        Reason.NAME_TAKEN,
                        "there is a Secret " + copy.secretName()
                                + " already; create a DatabaseCopy with another name"));
    }

    private Optional<CopyState> cnpgTooOld(CopySource source) {
        return Optional.ofNullable(source.archive().getSpec().objectStore())
                .filter(Stores::isKeyless)
                .flatMap(store -> new CnpgVersions(kube.live())
                        .whyUnsupported(source.original(), CnpgVersion::sharesServiceAccounts, "1.29 or later"))
                .map(lack -> new CopyState(
                        Reason.NOT_ALLOWED,
                        "no copy can be made from a keyless store: " + lack + "; tell the platform team"));
    }

    private static Optional<CopyState> quotaExceeded(CopyContext home, CopySource source, List<String> others) {
        var whole = RestoreSource.of(source.archive());
        DatabaseSettings settings = source.settings();
        return home.quota()
                .shortageForCopy(settings.withVolumes(whole.volumeOfAtLeast(settings.size()), whole.needs()), others)
                .map(lack -> new CopyState(
                        Reason.QUOTA_EXCEEDED,
                        "a copy needs " + lack
                                + "; it starts once that much is free, or the platform team has raised the quota"));
    }

    CopyState follow(CopyContext home, CopyObjects copy, Cluster cluster) {
        DatabaseSettings settings = requireNonNull(home.settings());
        Secret secret = kube.caches().get(Secret.class, copy.namespace(), copy.secretName());
        Optional<CopyState> taken = secret != null && copy.owns(secret) ? Optional.empty() : nameTaken(copy);
        if (taken.isPresent()) {
            return taken.get();
        }
        ensureSecret(settings.id(), copy, cluster);

        ClusterFacts facts = ClusterFacts.of(cluster);
        if (facts.phase() == ClusterPhase.HEALTHY) {
            Optional<CopyState> unchecked =
                    BootstrapPlan.hasRestoreSource(cluster) ? check(settings, copy, cluster) : Optional.empty();
            if (unchecked.isPresent()) {
                return unchecked.get();
            }
            String doubt = MetadataKeys.annotation(
                    requireNonNullElse(kube.caches().get(Cluster.class, copy.namespace(), copy.clusterName()), cluster),
                    MetadataKeys.UNCHECKED);
            String message = "the copy has the data as it was " + moment(copy, settings)
                    + (doubt == null ? "" : "; it could not be checked: " + doubt);
            if (copy.ttl().filter(ttl -> ttl.compareTo(home.maxAge()) > 0).isPresent()) {
                message += "; its ttl is limited to " + Times.text(home.maxAge()) + ", the most that is allowed here";
            }
            return new CopyState(Reason.READY, message);
        }
        if (!BootstrapPlan.hasRestoreSource(cluster)) {
            return new CopyState(Reason.NOT_SERVING, facts.phaseText());
        }
        RestoreState state = restore.state(cluster, List.of());
        return state.failed()
                ? failure(copy, state)
                : state.phase() == RestoreState.Phase.RETRYING
                        ? new CopyState(Reason.RESTORING, state.message())
                        : restoring(copy);
    }

    /** Empty once the copy may serve. A check that fails is only noted, since pg_hba or the quota may be the cause. */
    private Optional<CopyState> check(DatabaseSettings settings, CopyObjects copy, Cluster cluster) {
        JobResult check = JobResult.of(kube, copy.checkJob(settings.id(), cluster, settings.databasesAndOwners()));
        boolean overdue = kube.now().isAfter(check.createdAt().plus(CHECK_TIMEOUT));
        String failure = check.succeeded()
                ? ""
                : check.failure()
                        .orElse(overdue ? "the Job " + check.job().getMetadata().getName() + " did not end" : null);
        if (failure == null) {
            return Optional.of(new CopyState(Reason.RESTORING, "checking the restored databases"));
        }
        if (RestoreCheck.failedOnDroppedDatabase(failure)) {
            return Optional.of(new CopyState(Reason.OUT_OF_RANGE, RestoreCheck.explained(failure, cluster)));
        }
        ObjectNode patch = copy.releaseSource(cluster);
        MergePatch.annotations(patch).put(MetadataKeys.UNCHECKED, failure.isEmpty() ? null : Messages.message(failure));
        kube.writer().patch(cluster, patch);
        kube.remover().discard(check.job());
        return Optional.empty();
    }

    /** GaveUp has the Cluster deleted: it will never start, and it keeps the WAL that it refers to from expiring. */
    private static CopyState failure(CopyObjects copy, RestoreState state) {
        boolean idle = copy.targetTime() != null && state.message().contains("recovery target was reached");
        return new CopyState(
                state.phase() == RestoreState.Phase.GAVE_UP ? Reason.GAVE_UP : Reason.RESTORE_FAILED,
                state.message()
                        + (idle
                                ? "; no commit after that time is archived; if nothing has changed since, ask for a copy without targetTime"
                                : ""));
    }

    private static String moment(CopyObjects copy, DatabaseSettings settings) {
        if (copy.target().isPresent()) {
            return copy.target().get();
        }
        return settings.backup() != null && settings.backup().store() == null
                ? "at its newest snapshot"
                : "when the copy was made";
    }

    private static CopyState restoring(CopyObjects copy) {
        return new CopyState(Reason.RESTORING, "the Cluster " + copy.clusterName() + " is being restored");
    }

    private void ensureSecret(EnvironmentId id, CopyObjects copy, Cluster cluster) {
        passwords.ensure(password -> copy.secret(id, CopyObjects.firstDatabase(cluster), password));
    }
}
