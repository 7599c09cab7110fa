package com.example.tenant.restore;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.Claims;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.View;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.Namespace;
import java.util.List;

/** Checks, before a Cluster is created, that it displaces no other database and starts with current settings. */
@Shell
record CreationChecks(Kube kube) {
    private static final String OTHER_NAMES =
            "namespacePrefix and clusterName cannot change, so set deletion.policy to Retain for every environment, confirm with kubectl tenant check-delete that all are kept, and delete and re-create the Tenant with the earlier names";

    /** Whether the archive is still Live for this missing Cluster. Its own reconciler is about to mark it Lost. */
    static boolean isAboutToBeMarkedLost(ArchiveSpec archive, DatabaseSettings settings) {
        return archive.phase() == TenantArchive.Phase.LIVE
                && archive.namespace().equals(settings.namespace())
                && archive.clusterName().equals(settings.clusterName());
    }

    static void requireAllEnded(List<ArchiveSpec> earlier) {
        for (ArchiveSpec recorded : earlier) {
            if (recorded.phase() == TenantArchive.Phase.LIVE) {
                throw new Problem(
                        Reason.DATABASE_ELSEWHERE,
                        "this environment's database is the Cluster " + recorded.clusterName() + " in "
                                + recorded.namespace()
                                + "; "
                                + (recorded.adoption() != null
                                        ? "put postgres.adopt back, which gives the Cluster that name"
                                        : OTHER_NAMES));
            }
        }
    }

    /** The guard protects only the volumes of the Cluster that the namespace's annotation names. */
    void requireGuard(DatabaseSettings settings) {
        Namespace namespace = kube.caches().get(Namespace.class, settings.namespace());
        String marked = namespace == null
                ? ""
                : requireNonNullElse(MetadataKeys.annotation(namespace, MetadataKeys.CLUSTER), "");
        if (!marked.equals(settings.clusterName())) {
            throw marked.isEmpty()
                    ? new Problem(
                            Reason.NAMESPACE_OPEN,
                            "the database waits until the namespace can be annotated for the deletion guard")
                    : new Problem(
                            Reason.DATABASE_ELSEWHERE,
                            "the namespace holds volumes of the Cluster " + marked
                                    + "; if it was adopted, put postgres.adopt back. Otherwise, " + OTHER_NAMES);
        }
    }

    /** CNPG would reuse a claim with the Cluster's label instead of bootstrapping, and overwrite one with its name. */
    static void requireNoVolumes(DatabaseSettings settings, View view) {
        String cluster = settings.clusterName();
        for (VolumeFacts claim : InventoryReader.read(view, settings.namespace(), List.of(), List.of())
                .volumes()) {
            if (cluster.equals(claim.cluster()) && !claim.borrowedFromArchive()) {
                throw new Problem(
                        Reason.VOLUMES_LEFT,
                        "the volume " + claim.ref().name() + " of another Cluster named " + cluster
                                + " is still there, and may hold commits that no backup has; restore the archive into another environment, or see VolumesLeft in the manual");
            }
            if (claim.cluster() == null && Claims.isNamedFor(claim.ref().name(), cluster)) {
                throw new Problem(
                        Reason.VOLUMES_LEFT,
                        "the claim " + claim.ref().name()
                                + " has a name that the database needs, and CloudNativePG would overwrite its data; see VolumesLeft in the manual");
            }
        }
    }

    /** Reads the class live, because the cache may lag and some settings of a new Cluster can never be changed. */
    boolean isOfCurrentClass(EnvironmentSettings environment, DatabaseSettings settings) {
        PostgresClass current = kube.live().get(PostgresClass.class, environment.className());
        return current != null && DatabaseSettings.versionOf(current).equals(settings.classVersion());
    }
}
