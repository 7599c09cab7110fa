package com.example.tenant.reconcile;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.api.TenantStatusDatabaseInfoBuilder;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.database.LoginSecrets;
import com.example.tenant.naming.Names;
import com.example.tenant.removal.gate.RemovalImpact;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds a database's entry in the Tenant's status. It contains no ages, so time alone does not change it. */
public final class DatabaseInfos {
    private DatabaseInfos() {}

    public static TenantStatus.DatabaseInfo of(
            EnvironmentSettings environment,
            @Nullable DatabaseSettings settings,
            ClusterFacts cluster,
            NamespaceInventory inventory,
            @Nullable TenantArchive archive,
            @Nullable BackupFacts lastGood,
            TenantStatus.@Nullable LastDrill lastDrill,
            @Nullable Instant drillDue,
            DeletionRules.Volumes rules) {
        String name = cluster.name();
        List<ArchiveSpec.Held> databases = settings != null
                ? settings.databasesAndOwners()
                : archive != null ? archive.getSpec().databases() : List.of();
        Map<String, String> connections = new TreeMap<>();
        databases.forEach(database -> connections.put(database.name(), Names.connectionSecret(name, database.name())));
        String first = databases.isEmpty() ? null : databases.get(0).name();
        Map<String, String> roles = new TreeMap<>();
        if (settings != null) {
            LoginSecrets.roles(settings, databases.get(0))
                    .forEach(role -> roles.put(role, Names.roleSecret(name, role)));
        }
        TenantStatus.GoodBackup good =
                lastGood == null ? null : new TenantStatus.GoodBackup(lastGood.name(), Times.stamp(lastGood.endedAt()));
        return TenantStatusDatabaseInfoBuilder.builder()
                .environment(environment.name())
                .namespace(environment.namespace())
                .cluster(name)
                .clusterUID(cluster.uid())
                .connectionSecret(first == null ? null : connections.get(first))
                .connectionSecrets(connections)
                .roleSecrets(roles)
                .archive(archive == null ? null : archive.name())
                .archiveUID(archive == null ? null : archive.uid())
                .lastGoodBackup(good)
                .walArchiving(cluster.store() == null ? null : cluster.archiving())
                .hibernated(cluster.hibernated() ? true : null)
                .lastDrill(lastDrill)
                .drillDueAt(drillDue == null ? null : Times.stamp(drillDue))
                .onDeletion(RemovalImpact.of(inventory, name, archive, rules))
                .build();
    }
}
