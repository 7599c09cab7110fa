package com.example.tenant.removal.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.archive.Archives;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.rig.Specs;
import com.example.tenant.settings.Lifetimes;
import com.example.tenant.util.Json;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadersTest {
    private static final String LIFE =
            "{metadata: {name: %s}, spec: {tenant: %s, environment: %s, namespace: acme-default, clusterName: db, clusterUID: %1$s, createdAt: '2026-03-0%dT00:00:00Z'}}";

    private static final Instant NOW = Instant.parse("2026-03-09T00:00:00Z");

    private final TenantArchive archive = life("old", "acme", "default", 2);
    private final List<TenantArchive> archives = new ArrayList<>(List.of(archive));
    private final List<Cluster> clusters = new ArrayList<>();

    private static TenantArchive life(String name, String tenant, String environment, int day) {
        return Specs.of(TenantArchive.class, LIFE.formatted(name, tenant, environment, day));
    }

    private static Cluster cluster(String namespace, String uid, String from, String recovery) {
        return Specs.of(
                Cluster.class,
                "{metadata: {name: db, namespace: %s, uid: %s, creationTimestamp: '2026-03-01T00:00:00Z', generation: 1, annotations: {tenant.example.com/restored-from: %s}}, spec: {instances: 1, bootstrap: {recovery: {%s}}}}"
                        .formatted(namespace, uid, from, recovery));
    }

    private List<String> readers(Tenant... tenants) {
        return Readers.of(archive, List.of(tenants), clusters, archives, List.of(), List.of(), NOW);
    }

    @Test
    void aDrillReadsUntilItsCopyHasGone() {
        assertThat(Readers.of(
                        archive,
                        List.of(),
                        List.of(),
                        archives,
                        Stream.of(
                                        "{metadata: {name: queued}, spec: {archive: old}}",
                                                "{metadata: {name: kept}, spec: {archive: old}, status: {phase: Passed, namespace: scratch}}",
                                        "{metadata: {name: done}, spec: {archive: old}, status: {phase: Passed}}",
                                                "{metadata: {name: other}, spec: {archive: new}}")
                                .map(yaml -> Specs.of(RestoreDrill.class, yaml))
                                .toList(),
                        List.of(),
                        NOW))
                .containsExactly("the drill queued", "the drill kept");
    }

    @Test
    void aPreviewWaitsForItsSourceUntilItExpires() {
        Tenant tenant = Specs.tenant(
                "environments: [{name: pr, ephemeral: true, ttl: 1h, postgres: {restoreFrom: {archive: old}}}]");
        assertThat(readers(tenant)).containsExactly("the database that acme-pr is to get");
        tenant.setStatus(
                Json.as(Map.of("lifetimes", Lifetimes.of(tenant, NOW.minusSeconds(7200))), TenantStatus.class));
        assertThat(readers(tenant)).isEmpty();
    }

    @Test
    void aClusterReadsWhileItNamesItsSource() {
        clusters.addAll(List.of(
                cluster("restoring", "a", "old", "source: origin"),
                cluster("restored", "b", "old", ""),
                cluster("other", "c", "new", "source: origin")));
        assertThat(readers()).containsExactly("the restore in restoring");
    }

    @Test
    void anEnvironmentWithNoDatabaseMayStartFromItsNewestArchiveOrOneThatItNames() {
        Tenant plain = Specs.tenant("");
        Tenant naming = Specs.tenant(
                "environments: [{name: copy, postgres: {restoreFrom: {archive: old, replaces: running}}}]");
        archives.addAll(List.of(
                life("older", "acme", "default", 1),
                life("sibling", "acme", "b", 3),
                life("stranger", "rival", "default", 3)));
        assertThat(readers(plain, naming))
                .containsExactly("the database that acme-default is to get", "the database that acme-copy is to get");
        assertThat(readers(Specs.tenant("postgres: {enabled: false}"), Specs.tenant("environments: [{name: b}]")))
                .isEmpty();

        archives.add(life("newer", "acme", "default", 3));
        clusters.add(cluster("acme-copy", "running", "none", ""));
        archives.add(life("running", "acme", "copy", 3));
        assertThat(readers(plain, naming)).containsExactly("the database that acme-copy is to get");
        clusters.set(0, cluster("acme-copy", "its-successor", "none", ""));
        assertThat(readers(plain, naming)).as("a request that is left over").isEmpty();
    }

    @Test
    void anOperationKeepsItsSourceAndTheArchiveThatItMayOpenAgain() {
        Tenant tenant = Specs.tenant("postgres: {enabled: false}");
        assertThat(Readers.databaseRemains(
                        archive, List.of(tenant), List.of(ClusterFacts.of(cluster("acme-default", "new", "none", "")))))
                .isFalse();
        assertThat(Readers.databaseRemains(
                        archive, List.of(), List.of(ClusterFacts.of(cluster("acme-default", "old", "none", "")))))
                .isTrue();
        tenant.setStatus(Specs.of(TenantStatus.class, "operations: [{subject: {namespace: acme-default}}]"));
        List<DatabaseOperation> operations = Stream.of(
                        "{metadata: {name: reads}, spec: {from: b, source: old}, status: {phase: Preparing}}",
                        "{metadata: {name: leaves}, spec: {from: old}, status: {phase: Starting}}",
                        "{metadata: {name: ended}, spec: {from: old}, status: {phase: Succeeded}}",
                        "{metadata: {name: other}, spec: {from: b}, status: {phase: Preparing}}")
                .map(yaml -> Specs.of(DatabaseOperation.class, yaml))
                .toList();
        assertThat(Readers.databaseRemains(archive, List.of(tenant), List.of())).isTrue();
        assertThat(Readers.of(archive, List.of(), clusters, archives, List.of(), operations, NOW))
                .containsExactly("the DatabaseOperation reads", "the DatabaseOperation leaves");
    }

    @Test
    void onceItIsBeingErasedOnlyARestoreThatIsUnderWayCounts() {
        clusters.add(cluster("restoring", "a", "old", "source: origin"));
        TenantArchive going = Archives.withErasure(archive, Specs.of(Erasure.class, "ground: EraseNow"));
        assertThat(Readers.of(going, List.of(Specs.tenant("")), clusters, archives, List.of(), List.of(), NOW))
                .containsExactly("the restore in restoring");
    }
}
