package com.example.tenant.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.api.Verification;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.naming.TenantConventions;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The questions that tests ask about a Tenant: of the API server, and of its databases. */
public class ObservedTenant {
    public final String name;
    final Platform platform;
    final KubernetesClient admin;

    ObservedTenant(Platform platform, String name) {
        this.platform = platform;
        this.admin = platform.admin();
        this.name = name;
    }

    public Tenant tenant() {
        return admin.resources(Tenant.class).withName(name).get();
    }

    public TenantStatus status() {
        return TenantStatus.of(tenant());
    }

    public String namespace() {
        return namespace("default");
    }

    public String namespace(String environment) {
        return name + "-" + environment;
    }

    /** The condition's status: True, False or Unknown. */
    public String condition(String type) {
        return status().condition(type).map(StatusCondition::status).orElse("absent");
    }

    public List<String> subjects(String environment) {
        return all(RoleBinding.class, environment).stream()
                .flatMap(binding -> binding.getSubjects().stream())
                .map(Subject::getName)
                .toList();
    }

    /** Waits for the condition to have that reason, and returns its message. */
    public String await(String type, String reason) {
        return Eventually.present(() -> {
            Optional<StatusCondition> condition = status().condition(type);
            assertThat(condition.map(StatusCondition::reason))
                    .as("%s: %s", name, condition)
                    .contains(reason);
            return condition.orElseThrow().message();
        });
    }

    public String awaitBlocked(String reason) {
        return await("DeletionBlocked", reason);
    }

    public void awaitNamespaceGone(String environment) {
        Eventually.holds(() -> assertThat(
                        admin.namespaces().withName(namespace(environment)).get())
                .as("%s", status().condition("DeletionBlocked"))
                .isNull());
    }

    public <T extends HasMetadata> Resource<T> child(Class<T> type, String childName) {
        return admin.resources(type).inNamespace(namespace()).withName(childName);
    }

    public <T extends HasMetadata> List<T> all(Class<T> type, String environment) {
        return admin.resources(type).inNamespace(namespace(environment)).list().getItems();
    }

    public <T extends HasMetadata> List<T> all(Class<T> type) {
        return all(type, "default");
    }

    public Cluster cluster() {
        return cluster("default");
    }

    public Cluster cluster(String environment) {
        return admin.resources(Cluster.class)
                .inNamespace(namespace(environment))
                .withName("db")
                .get();
    }

    public String clusterUid() {
        return Eventually.present(this::cluster).getMetadata().getUid();
    }

    /** Oldest first. */
    public List<TenantArchive> archives() {
        return TenantConventions.live(admin).of(TenantArchive.class, name).stream()
                .sorted(Lineage.OLDEST_FIRST)
                .toList();
    }

    public ArchiveSpec newestArchive() {
        return archives().get(archives().size() - 1).getSpec();
    }

    public String archiveName(int index) {
        return archives().get(index).getMetadata().getName();
    }

    public Expiry awaitExpiry(int index, Expiry.Reason reason) {
        return Eventually.present(() -> {
            Expiry expiry = archives().get(index).getStatus().expiry();
            assertThat(expiry).extracting(Expiry::reason).as("%s", expiry).isEqualTo(reason);
            return expiry;
        });
    }

    public Erasure awaitErased(int index) {
        Eventually.holds(() -> assertThat(archives().get(index).getStatus())
                .matches(status -> status.phase() == TenantArchive.Phase.ERASED));
        return archives().get(index).getSpec().erasure();
    }

    /** The archive's entry for the volume that this claim had. */
    public RetainedVolume volume(int index, String claim) {
        return archives().get(index).getSpec().retainedVolumes().stream()
                .filter(volume -> volume.claim().name().equals(claim))
                .findFirst()
                .orElseThrow();
    }

    public RetainedVolume awaitVolume(int index, String claim, RetainedVolume.State state) {
        Eventually.holds(() -> assertThat(volume(index, claim).state())
                .as("%s", volume(index, claim))
                .isEqualTo(state));
        return volume(index, claim);
    }

    /** Null once it has gone. */
    public PersistentVolume disk(RetainedVolume volume) {
        return admin.persistentVolumes().withName(volume.name()).get();
    }

    public Verification awaitVerification(int index, Verification.Phase phase) {
        return Eventually.present(() -> {
            Verification found = archives().get(index).getStatus().verification();
            assertThat(found).extracting(Verification::phase).as("%s", found).isEqualTo(phase);
            return found;
        });
    }

    /** What {@link Sample#withFile} wrote. */
    public String file(String claim) {
        Eventually.present(() -> child(PersistentVolumeClaim.class, claim).get());
        return platform.onVolume(namespace(), claim, "cat " + claim).strip();
    }

    public List<Event> events() {
        return eventsOf(name);
    }

    public List<Event> eventsOf(String object) {
        return admin.v1()
                .events()
                .inNamespace("default")
                .withField("involvedObject.name", object)
                .list()
                .getItems();
    }

    public void assertVolumeSurvives() {
        assertVolumeSurvives("default");
    }

    public void assertVolumeSurvives(String environment) {
        assertThat(all(PersistentVolumeClaim.class, environment))
                .as("the volumes of %s", namespace(environment))
                .anyMatch(claim -> claim.getMetadata().getName().equals("db-1") && !claim.isMarkedForDeletion());
    }

    public Map<String, String> secret(String environment, String secretName) {
        Map<String, String> values = new TreeMap<>(admin.secrets()
                .inNamespace(namespace(environment))
                .withName(secretName)
                .require()
                .getData());
        values.replaceAll((key, value) -> new String(Base64.getDecoder().decode(value), StandardCharsets.UTF_8));
        return values;
    }

    /** Connects as an application would: with the JDBC URI of the Secret that the status names. */
    public Connection connect(String environment) throws SQLException {
        String secretName = status().postgres().stream()
                .filter(database -> database.environment().equals(environment))
                .findFirst()
                .orElseThrow()
                .connectionSecret();
        return connectWith(secret(environment, secretName));
    }

    public Connection connectWith(Map<String, String> secret) throws SQLException {
        String uri = secret.get("jdbc-uri");
        String address = URI.create(uri.substring("jdbc:".length())).getRawAuthority();
        String[] host = address.split("[.:]");
        return DriverManager.getConnection(uri.replace(address, "127.0.0.1:" + platform.portOf(host[1], host[0]))
                + "&sslmode=disable&socketTimeout=60");
    }

    /** Waits for the copy's Ready to have that reason, and returns its message. */
    public String awaitCopy(String copyName, String reason) {
        return Eventually.present(() -> {
            StatusCondition ready = DatabaseCopy.State.of(
                            child(DatabaseCopy.class, copyName).require())
                    .ready()
                    .orElseThrow();
            assertThat(ready.reason()).as("%s", ready).isEqualTo(reason);
            return ready.message();
        });
    }

    public List<String> sqlInCopy(String copyName, String statement) {
        return Eventually.present(() -> {
            try (Connection connection = connectWith(secret("default", copyName + "-copy"))) {
                return Queries.run(connection, statement);
            }
        });
    }

    public Connection awaitConnection(String environment) {
        return Eventually.present(() -> connect(environment));
    }

    /** Runs a statement once the database lets the application in, and returns the first column. */
    public List<String> sql(String environment, String statement) {
        return Unchecked.get(() -> {
            try (Connection connection = awaitConnection(environment)) {
                return Queries.run(connection, statement);
            }
        });
    }

    public List<String> sql(String statement) {
        return sql("default", statement);
    }

    /** Returns once a pass that began after this call has reported. It edits the display name to tell. */
    public void awaitAnotherPass() {
        long generation = admin.resources(Tenant.class)
                .withName(name)
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"spec\": {\"displayName\": \"%d\"}}"
                                .formatted(tenant().getMetadata().getGeneration()))
                .getMetadata()
                .getGeneration();
        Eventually.holds(() -> assertThat(status().observedGeneration()).isGreaterThanOrEqualTo(generation));
    }

    /** Oldest first. */
    public List<DatabaseOperation> operations() {
        return TenantConventions.live(admin).of(DatabaseOperation.class, name).stream()
                .sorted(DatabaseOperations.OLDEST_FIRST)
                .toList();
    }

    public DatabaseOperation awaitOperation(int index, DatabaseOperation.Phase phase) {
        return Eventually.present(() -> {
            assertThat(operations()).as("%s", status().conditions()).hasSizeGreaterThan(index);
            DatabaseOperation operation = operations().get(index);
            assertThat(operation.phase())
                    .as("%s: %s", operation.name(), operation.getStatus().withPlan(null))
                    .isEqualTo(phase);
            return operation;
        });
    }

    /** What clients rely on: the Cluster, its CA, their login and the Services' addresses. */
    public List<Object> identity() {
        return List.of(
                clusterUid(),
                secret("default", "db-ca"),
                secret("default", "db-app"),
                all(Service.class).stream()
                        .map(service -> service.getSpec().getClusterIP())
                        .toList());
    }
}
