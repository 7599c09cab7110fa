package com.example.tenant.drill;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.Overlays;
import com.example.tenant.naming.Names;
import com.example.tenant.restore.RestoreBootstrap;
import com.example.tenant.restore.RestoreCheck;
import com.example.tenant.restore.RestoreSource;
import com.example.tenant.settings.Defaults;
import com.example.tenant.settings.OverlaySettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.List;
import java.util.stream.Collectors;

/** The objects of one drill: an isolated scratch namespace, the restored copy, and the Job that checks the copy. */
public record DrillObjects(RestoreDrill drill) {
    public static final String CHECK = "check";

    /** The namespace that was assigned when the drill left the queue, or else one that is unique to the drill. */
    public String namespace() {
        String given = drill.getStatus() == null ? null : drill.getStatus().namespace();
        return given != null ? given : Scratch.nameFor(drill);
    }

    public Scratch scratch() {
        return new Scratch(namespace(), drill);
    }

    private ObjectMeta metadata(String name) {
        return scratch().metadata(name);
    }

    /** Refuses a copy or check Job that an earlier drill left in a shared namespace, because it proves nothing. */
    public void requireOwn(HasMetadata found) {
        if (!scratch().owns(found)) {
            throw nameTakenProblem();
        }
    }

    public Problem nameTakenProblem() {
        return new Problem(
                Reason.NAME_TAKEN,
                "the namespace " + namespace() + " is not this drill's; see NameTaken in the manual");
    }

    /** The database that the query runs in. The bootstrap names it, so that its owner gets a known password. */
    public ArchiveSpec.Held queriedDatabase(ArchiveSpec archive) {
        String name = requireNonNullElse(
                drill.getSpec().database(), archive.databases().get(0).name());
        return archive.databases().stream()
                .filter(database -> database.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Problem(
                        Reason.RESTORE_FAILED,
                        "the archive has no database " + name + "; it has "
                                + archive.databases().stream()
                                        .map(ArchiveSpec.Held::name)
                                        .collect(Collectors.joining(", "))));
    }

    /** With no archiver and no replication workers, the copy can touch neither the archive nor a publisher. */
    public Cluster copy(RestoreSource source, OverlaySettings original) {
        ArchiveSpec archive = source.spec();
        ArchiveSpec.Held subject = queriedDatabase(archive);
        ImmutableSettings immutable = RestoreBootstrap.asArchived(source, subject);
        Cluster cluster = Clusters.server(
                metadata(archive.clusterName()),
                immutable,
                RestoreBootstrap.of(namespace(), archive.clusterName(), source, subject, true),
                Clusters.NO_SCHEDULED_JOBS,
                archive.serviceAccountTemplate(),
                original.placement());
        cluster.getSpec().setResources(Defaults.resources(null, Defaults.INSTANCE));
        // Azure gives a pod its identity by a label.
        return Overlays.mergeInto(
                cluster,
                immutable.overlay().withFieldsFrom(original.accepted().tree(), List.of("inheritedMetadata.labels")));
    }

    public Job check(ArchiveSpec archive, Cluster copy) {
        ArchiveSpec.Held subject = queriedDatabase(archive);
        String secret = Names.roleSecret(archive.clusterName(), subject.owner());
        List<String> databases = (drill.getSpec().query() == null ? archive.databases() : List.of(subject))
                .stream().map(ArchiveSpec.Held::name).toList();
        // A kept backup can be older than some of the archive's databases.
        boolean kept = Json.tree(copy.getSpec().getBootstrap())
                .at("/recovery/recoveryTarget/targetImmediate")
                .asBoolean();
        return RestoreCheck.of(
                metadata(CHECK), copy, databases, kept, drill.getSpec().query(), subject.owner(), secret);
    }
}
