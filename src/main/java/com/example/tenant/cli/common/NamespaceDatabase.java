package com.example.tenant.cli.common;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Form;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Problem;
import io.cnpg.postgresql.v1.Cluster;

/** The database of one namespace. Finding it needs no permissions outside that namespace. */
public record NamespaceDatabase(Cluster cluster) {
    public static NamespaceDatabase in(LiveView live, String namespace) {
        if (!Form.DNS_LABEL.matches(namespace)) {
            throw new Problem("\"" + namespace + "\" is not a valid namespace name");
        }
        return LiveView.ifInstalled(() -> live.in(Cluster.class, namespace)).stream()
                .filter(cluster -> MetadataKeys.owner(cluster) != null && Component.DATABASE.has(cluster))
                .findFirst()
                .map(NamespaceDatabase::new)
                .orElseThrow(() -> new Problem("no Tenant has a database in the namespace " + namespace));
    }

    String namespace() {
        return cluster.getMetadata().getNamespace();
    }

    public String name() {
        return cluster.getMetadata().getName();
    }

    /** Builds a manual Backup. Throws a {@link Problem} if the database is hibernated or ephemeral. */
    public BackupRequest backup() {
        ClusterFacts facts = ClusterFacts.of(cluster);
        if (facts.archive() == null || facts.hibernated()) {
            throw new Problem("the database in " + namespace()
                    + (facts.hibernated()
                            ? " is hibernated, so it cannot be backed up"
                            : " is ephemeral, and has no backups"));
        }
        boolean snapshots = cluster.getSpec().getBackup() != null
                && cluster.getSpec().getBackup().getVolumeSnapshot() != null;
        return new BackupRequest(
                new EnvironmentId(requireNonNull(MetadataKeys.owner(cluster)), "", namespace()),
                facts,
                snapshots ? BackupConfig.Method.VOLUME_SNAPSHOT : BackupConfig.Method.PLUGIN,
                "manual",
                "manual");
    }
}
