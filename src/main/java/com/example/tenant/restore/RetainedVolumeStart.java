package com.example.tenant.restore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RetainedData;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.cnpg.Claims;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.database.EndReader;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prepares a removed database's retained volumes for its next Cluster. Binds them to the claims that CNPG expects, and
 * reads them once to check that they attach and match the seal. If they do not, the backups are restored instead.
 */
@Shell
public record RetainedVolumeStart(Kube kube, EndReader ends, BiConsumer<String, String> takeBackClaims) {

    /** The archive whose retained volumes should be tried, if any. {@code restore} identifies this restore. */
    Optional<TenantArchive> source(
            ReconcileContext context, DatabaseSettings settings, ArchiveSpec.Origin origin, String restore) {

        EnvironmentId id = settings.id();
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, id.tenant());
        TenantArchive archive = Undeletes.ownSource(id, origin, archives).orElse(null);
        RetainedData retained = archive == null ? null : archive.getSpec().retained();
        if (archive == null
                || retained == null
                || origin.targetTime() != null
                || origin.targetXid() != null
                || origin.location() != null
                || settings.backup() == null) {
            return Optional.empty();
        }
        RetainedData.Unusable unusable = retained.unusable();
        if (unusable != null && unusable.restore().equals(restore)) {
            Instant gaveUpAt = requireNonNullElse(Times.instant(unusable.at()), Instant.EPOCH);
            if (context.now().isBefore(gaveUpAt.plus(ends.timeout()))) {
                return Optional.empty();
            }
        }
        Optional<RetainedVolume> lost = Undeletes.databaseVolumes(archive.getSpec()).stream()
                .filter(volume -> volume.state() == RetainedVolume.State.LOST)
                .findFirst();
        lost.ifPresent(volume -> giveUp(context, archive, restore, about(volume, String.valueOf(volume.problem()))));
        return Optional.of(archive).filter(found -> Undeletes.hasDatabaseVolumes(found.getSpec()));
    }

    /** Returns whether the {@code planned} Cluster may be created. */
    boolean isReady(ReconcileContext context, TenantArchive archive, Cluster planned, String restore) {
        String namespace = planned.getMetadata().getNamespace();
        List<PersistentVolumeClaim> claims = new ArrayList<>();
        for (RetainedVolume volume : Undeletes.databaseVolumes(archive.getSpec())) {
            PersistentVolumeClaim claim = Claims.ofPrimary(
                    volume, archive, namespace, planned.getMetadata().getName());
            Optional<String> obstacle = new ClaimBinder(kube).bind(archive.name(), volume, claim);
            if (obstacle.isPresent()) {
                giveUp(context, archive, restore, about(volume, obstacle.get()));
                return false;
            }
            claims.add(claim);
        }
        String image = requireNonNullElse(
                planned.getSpec().getImageName(),
                String.valueOf(archive.getSpec().imageName()));
        Optional<DatabaseEnd> read = ends.read(planned, image, claims, restore);
        Optional<String> mismatch = read.flatMap(end -> Undeletes.mismatch(end, archive.getSpec()));
        mismatch.ifPresent(cause -> giveUp(context, archive, restore, cause));
        return read.isPresent() && mismatch.isEmpty();
    }

    /** Removes claims that an earlier attempt made for any archive but {@code wanted}. True if there were none. */
    boolean removeStaleClaims(DatabaseSettings settings, @Nullable TenantArchive wanted) {
        String namespace = settings.namespace();
        boolean left = kube.caches().in(PersistentVolumeClaim.class, namespace).stream()
                .filter(claim -> settings.clusterName().equals(MetadataKeys.label(claim, Cnpg.CLUSTER))
                        && claim.getMetadata().getOwnerReferences().isEmpty())
                .flatMap(claim -> Stream.ofNullable(MetadataKeys.annotation(claim, MetadataKeys.RESTORED_FROM)))
                .anyMatch(archive -> wanted == null || !archive.equals(wanted.name()));
        if (left) {
            ends.deleteJobs(namespace);
            takeBackClaims.accept(namespace, settings.clusterName());
        }
        return !left;
    }

    private static String about(RetainedVolume volume, String cause) {
        return "the volume " + volume.name() + " cannot be used: " + cause;
    }

    private void giveUp(ReconcileContext context, TenantArchive archive, String restore, String cause) {
        ArchiveSpec spec = archive.getSpec();
        RetainedData retained = requireNonNull(spec.retained());
        var unusable = new RetainedData.Unusable(restore, Times.stamp(context.now()), Messages.message(cause));
        kube.writer().change(archive, Archives.withRetained(archive, retained.withUnusable(unusable)));
        boolean unlogged = Optionals.isTrue(requireNonNull(spec.seal()).unloggedTables());
        kube.warn(
                context.tenant(),
                Reason.VOLUMES_UNUSABLE,
                spec.namespace() + ": the database is restored from its backups and not from its retained volumes"
                        + (unlogged ? ", so its unlogged tables are empty: " : ": ") + cause);
        context.recheckIn(Duration.ZERO);
    }
}
