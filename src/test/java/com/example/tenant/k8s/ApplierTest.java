package com.example.tenant.k8s;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.rig.Specs;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against a server in memory, with the requests that it gets. */
@EnableKubernetesMockClient(crud = true, https = false)
class ApplierTest {
    private static final EnvironmentId ID = new EnvironmentId("acme", "dev", "acme-dev");

    /** Held here, since a logger that nothing refers to forgets its level. */
    private static final java.util.logging.Logger SERVER_LOG =
            java.util.logging.Logger.getLogger("io.fabric8.mockwebserver");

    static {
        SERVER_LOG.setLevel(java.util.logging.Level.WARNING);
    }

    private final List<String> writes = new CopyOnWriteArrayList<>();
    KubernetesClient others;
    private KubernetesClient client;
    private Caches caches;
    private Applier applier;

    @BeforeEach
    void start() {
        client = Clients.forOperator(others.getConfiguration(), "test", new Interceptor() {
            @Override
            public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
                if (!request.method().equals("GET")) {
                    writes.add(request.method());
                }
            }
        });
        var secrets =
                new CachedKind<>(Secret.class, CachedKind.Selection.labelled(MetadataKeys.MANAGED_BY), "type", "data");
        caches = new Caches(
                client,
                TenantConventions.INSTANCE,
                new CachedKind.Selection("system", null, Map.of()),
                List.of(secrets),
                List.of(),
                change -> {});
        caches.start();
        applier = Kube.of(client, caches, TenantConventions.INSTANCE, InstantSource.system())
                .applier();
    }

    @AfterEach
    void stop() {
        caches.close();
        client.close();
    }

    private static Secret secret(String name, Component component, String type, String value) {
        return new SecretBuilder()
                .withMetadata(ID.metadata(name, component))
                .withType(type)
                .withData(Map.of("key", value))
                .build();
    }

    private Secret stored(String name) {
        return others.secrets().inNamespace(ID.namespace()).withName(name).get();
    }

    @Test
    void createsOncePatchesAChangeAndOtherwiseSendsNothing() {
        Stream.of("YQ==", "YQ==", "Yg==", "Yg==")
                .forEach(value -> applier.apply(secret("a", Component.DATABASE, "Opaque", value)));

        assertThat(writes).containsExactly("POST", "PATCH");
        assertThat(stored("a").getData()).containsEntry("key", "Yg==");
    }

    @Test
    void replacesWhatCannotBeChanged() {
        String first = applier.apply(secret("a", Component.DATABASE, "Opaque", "YQ=="))
                .getMetadata()
                .getUid();

        applier.apply(secret("a", Component.DATABASE, "example.com/other", "YQ=="));

        assertThat(writes).containsExactly("POST", "DELETE", "POST");
        assertThat(stored("a").getMetadata().getUid()).isNotEqualTo(first);
    }

    @Test
    void leavesSomeoneElsesNamesakeAlone() {
        Secret foreign = secret("a", Component.DATABASE, "Opaque", "bWluZQ==");
        foreign.getMetadata().getLabels().clear();
        others.resource(foreign).create();

        assertThatThrownBy(() -> applier.apply(secret("a", Component.DATABASE, "Opaque", "YQ==")))
                .hasMessageContaining("was not made by the operator");
        assertThat(stored("a").getData()).isEqualTo(foreign.getData());
    }

    @Test
    void prunesOnlyTheCallersOwnThatAreNoLongerWanted() {
        Secret wanted = applier.apply(secret("wanted", Component.DATABASE, "Opaque", "YQ=="));
        applier.apply(secret("unwanted", Component.DATABASE, "Opaque", "YQ=="));
        applier.apply(secret("other", Component.BACKUP, "Opaque", "YQ=="));

        applier.prune(ID.namespace(), Component.DATABASE::has, List.of(wanted), List.of(Secret.class));

        assertThat(Stream.of("wanted", "unwanted", "other").filter(name -> stored(name) != null))
                .containsExactly("wanted", "other");
    }

    @Test
    void neverMakesAClusterAgainAndNamesAMissingCrd() {
        Cluster cluster = Specs.of(Cluster.class, "{metadata: {name: db, namespace: a}, spec: {}}");

        assertThatThrownBy(() -> applier.apply(cluster)).hasMessageContaining("never applied");
        assertThatThrownBy(() -> applier.createOr(cluster, namesake -> namesake))
                .hasMessageContaining("clusters.postgresql.cnpg.io is not installed");
        assertThat(writes).isEmpty();
    }
}
