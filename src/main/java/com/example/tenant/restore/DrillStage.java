package com.example.tenant.restore;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Placement;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.model.Component;
import com.example.tenant.model.Defaults;
import com.example.tenant.model.Image;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Names;
import com.example.tenant.model.Problem;
import com.example.tenant.model.RestoreSource;
import com.example.tenant.postgres.Beginning;
import com.example.tenant.postgres.Clusters;
import com.example.tenant.postgres.Footing;
import com.example.tenant.postgres.PsqlJobs;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The objects of one drill: a closed scratch namespace with a restored copy in it, and the Job that checks the copy. */
public record DrillStage(RestoreDrill drill) {
    public static final String CHECK = "check";

    /**
     * The text is fixed; names and the query reach psql as variables. A client can undo a read-only setting, so a query
     * that tries to write can at worst change the throwaway copy.
     */
    private static final String SCRIPT = """
        export PGOPTIONS='-c default_transaction_read_only=on'
        for database in "$@"; do
          PGDATABASE=$database psql -X -q -v ON_ERROR_STOP=1 -c 'select' >/dev/null || exit 1
        done
        [ -n "$QUERY" ] || exit 0
        result=$(PGDATABASE=$1 psql -X -q -t -A -v ON_ERROR_STOP=1 -v VERBOSITY=terse --command="/**/ $QUERY") || exit 1
        [ "$result" = t ] && exit 0
        [ "$result" = f ] && echo 'the query returned false' >&2 || echo 'the query did not return one boolean' >&2
        exit 1
        """;

    /** No tenant's namespace can have this name: a prefix has at most 20 characters before its hyphen. */
    public String namespace() {
        return "tenantdrillscratchspace-" + Names.hash(drill.getMetadata().getUid())
                + Names.hash(drill.getMetadata().getName());
    }

    public ObjectMeta metadata(String name) {
        return new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(namespace())
                .addToLabels(Marks.MANAGED_BY, Marks.OPERATOR)
                .addToLabels(Marks.COMPONENT, Component.RESTORE.label())
                .addToLabels(Marks.DRILL_UID, drill.getMetadata().getUid())
                .addToAnnotations(Marks.DRILL, drill.getMetadata().getName())
                .build();
    }

    public Namespace scratch() {
        return new NamespaceBuilder()
                .withMetadata(metadata(namespace()))
                .editMetadata()
                .withNamespace(null)
                .addToLabels("pod-security.kubernetes.io/enforce", "restricted")
                .endMetadata()
                .build();
    }

    /** The database that the query runs in. The copy is opened with it, so that its owner gets a known password. */
    public ArchiveSpec.Held subject(ArchiveSpec archive) {
        String name = requireNonNullElse(
                drill.getSpec().database(), archive.databases().get(0).name());
        return archive.databases().stream()
                .filter(database -> database.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Problem(
                        "RestoreFailed",
                        "the archive has no database " + name + "; it has "
                                + archive.databases().stream()
                                        .map(ArchiveSpec.Held::name)
                                        .collect(Collectors.joining(", "))));
    }

    /** With no archiver and no replication workers, the copy can touch neither the archive nor a publisher. */
    public Cluster copy(RestoreSource source, Placement placement) {
        ArchiveSpec archive = source.spec();
        ArchiveSpec.Held subject = subject(archive);
        Quantity size =
                source.volumeOfAtLeast(requireNonNullElse(archive.storage().size(), Defaults.STORAGE));
        var footing = new Footing(
                new Image(archive.imageName(), null),
                size,
                null,
                archive.storage().storageClass(),
                subject,
                null,
                null,
                List.of());
        Cluster cluster = Clusters.server(
                metadata(archive.clusterName()),
                footing,
                Beginning.restore(namespace(), archive.clusterName(), source, subject, true),
                Map.of(),
                archive.serviceAccountTemplate(),
                placement);
        cluster.getSpec().setResources(Defaults.resources(null, Defaults.INSTANCE));
        return cluster;
    }

    public Job check(ArchiveSpec archive, String image) {
        ArchiveSpec.Held subject = subject(archive);
        String secret = Names.roleSecret(archive.clusterName(), subject.owner());
        List<String> databases = (drill.getSpec().query() == null ? archive.databases() : List.of(subject))
                .stream().map(ArchiveSpec.Held::name).toList();
        return PsqlJobs.of(
                metadata(CHECK),
                image,
                SCRIPT,
                databases,
                Map.of(
                        "PGHOST",
                        archive.clusterName() + "-rw",
                        "PGUSER",
                        subject.owner(),
                        "QUERY",
                        requireNonNullElse(drill.getSpec().query(), "")),
                new SecretKeySelector("password", secret, null));
    }
}
