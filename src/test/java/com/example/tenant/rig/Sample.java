package com.example.tenant.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.settings.MetadataKeys;
import com.example.tenant.settings.TenantConventions;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** One test's Tenant, with a class and credentials of its own, and the questions that tests ask about it. */
public final class Sample {
    private static final AtomicInteger COUNT = new AtomicInteger();
    private static final String RUN = Long.toString(System.currentTimeMillis() / 1000 % 46_656, Character.MAX_RADIX);

    /** So that no scheduled backup falls into a test by chance. */
    private static final String FAR_OFF = "0 "
            + Instant.now().plus(Duration.ofHours(12)).atZone(ZoneOffset.UTC).getHour() + " * * *";

    public final String name;
    private final Platform platform;
    private final KubernetesClient admin;
    private String className;
    private ObjectNode classSpec;
    private ObjectNode spec;

    private Sample(Platform platform, String name, ObjectNode classSpec, ObjectNode spec) {
        this.platform = platform;
        this.admin = platform.admin();
        this.name = name;
        this.className = name;
        this.classSpec = classSpec;
        this.spec = spec;
    }

    public static Sample on(Platform platform) {
        String name = "t" + RUN + COUNT.incrementAndGet();
        return new Sample(
                platform,
                name,
                yaml("""
            imageName: %s
            storage: {size: 1Gi}
            resources: {requests: {cpu: 10m}}
            sidecarResources: {requests: {cpu: 10m}}
            backup:
              schedule: "%s"
              objectStore:
                destinationPath: s3://backups/tenants
                endpointURL: http://s3.storage.svc:9000
                data: {immediateCheckpoint: true}
                s3Credentials:
                  accessKeyId: {name: "backup-{tenant}", key: ID}
                  secretAccessKey: {name: "backup-{tenant}", key: KEY}
            """.formatted(platform.image(), FAR_OFF)),
                yaml("{displayName: Sample, namespacePrefix: %1$s, postgres: {className: %1$s}}".formatted(name)));
    }

    /** For questions about a Tenant that is there already. */
    public static Sample named(Platform platform, String name) {
        return new Sample(platform, name, null, null);
    }

    public static ObjectNode yaml(String text) {
        return Json.tree(Json.SERIALIZATION.unmarshal("---\n" + text, Map.class));
    }

    public static Stream<ObjectNode> documents(String text) {
        return Stream.of(text.split("(?m)^---\n"))
                .filter(document -> !document.isBlank())
                .map(Sample::yaml);
    }

    /** The same manifests, for another cluster. */
    public Sample movedTo(Platform other) {
        return new Sample(other, name, classSpec, spec);
    }

    public Sample storingIn(Platform.Bucket bucket) {
        return withClass("backup: {objectStore: {endpointURL: '%s'}}", bucket.endpoint());
    }

    /** Merges YAML over the class's spec. Nothing is sent until {@link #apply}. */
    public Sample withClass(String yaml, Object... arguments) {
        classSpec = withoutNulls(Json.merge(classSpec, yaml(yaml.formatted(arguments))));
        return this;
    }

    /** For what a new database takes for good. After an edit, the operator might see the Tenant before the class. */
    public Sample withAnotherClass(String yaml) {
        className += "-next";
        return withClass(yaml).with("postgres: {className: %s}", className);
    }

    /** Merges YAML over the Tenant's spec; a null takes a field out. Nothing is sent until {@link #apply}. */
    public Sample with(String yaml, Object... arguments) {
        spec = withoutNulls(Json.merge(spec, yaml(yaml.formatted(arguments))));
        return this;
    }

    public static ObjectNode withoutNulls(ObjectNode tree) {
        tree.removeNulls()
                .valueStream()
                .filter(JsonNode::isObject)
                .forEach(nested -> withoutNulls((ObjectNode) nested));
        return tree;
    }

    public Sample credentials(String key) {
        return operatorSecret(
                "backup-" + name, Map.of("ID", Platform.Bucket.ACCESS_KEY, "KEY", key, "UNRELATED", "stays behind"));
    }

    public Sample operatorSecret(String secretName, Map<String, String> values) {
        put(new SecretBuilder()
                .withNewMetadata()
                .withName(secretName)
                .withNamespace("tenant-system")
                .endMetadata()
                .withStringData(values)
                .build());
        return this;
    }

    public Sample applyClass() {
        if (admin.secrets()
                        .inNamespace("tenant-system")
                        .withName("backup-" + name)
                        .get()
                == null) {
            credentials(Platform.Bucket.SECRET_KEY);
        }
        put(resource("PostgresClass", className, classSpec));
        return this;
    }

    public Sample applyTenant() {
        put(resource("Tenant", name, spec));
        return this;
    }

    public Sample apply() {
        return applyClass().applyTenant();
    }

    private static GenericKubernetesResource resource(String kind, String name, ObjectNode body) {
        return Json.as(
                Map.of(
                        "apiVersion",
                        "tenant.example.com/v1",
                        "kind",
                        kind,
                        "metadata",
                        Map.of("name", name),
                        "spec",
                        body),
                GenericKubernetesResource.class);
    }

    private void put(HasMetadata object) {
        platform.created(object);
        admin.resource(object)
                .fieldValidation(FieldValidateable.Validation.STRICT)
                .fieldManager("test")
                .forceConflicts()
                .serverSideApply();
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

    /** For Active, it waits for planned work to end as well. */
    public Sample awaitPhase(TenantStatus.Phase phase) {
        Eventually.holds(() -> {
            Tenant tenant = tenant();
            TenantStatus status = TenantStatus.of(tenant);
            assertThat(status.phase())
                    .as("%s: %s", name, status.condition("Ready"))
                    .isEqualTo(phase);
            assertThat(status.observedGeneration())
                    .isEqualTo(tenant.getMetadata().getGeneration());
            if (phase == TenantStatus.Phase.ACTIVE) {
                assertThat(status.condition("Ready").orElseThrow()).matches(StatusCondition::holds);
            }
        });
        return this;
    }

    public Sample active() {
        return apply().awaitPhase(TenantStatus.Phase.ACTIVE);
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

    public Sample delete() {
        admin.resources(Tenant.class).withName(name).delete();
        return this;
    }

    public Sample awaitGone() {
        Eventually.holds(() -> assertThat(Optional.ofNullable(tenant())
                        .map(tenant -> TenantStatus.of(tenant).condition("DeletionBlocked")))
                .as(name)
                .isEmpty());
        return this;
    }

    public void awaitNamespaceGone(String environment) {
        Eventually.holds(() -> assertThat(
                        admin.namespaces().withName(namespace(environment)).get())
                .as("%s", status().condition("DeletionBlocked"))
                .isNull());
    }

    public void waive(String... uids) {
        platform.kubectl()
                .run(
                        "annotate",
                        "--overwrite",
                        "tenant",
                        name,
                        MetadataKeys.WAIVE_BACKUP + "=" + String.join(", ", uids));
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
                .sorted(Lineage.IN_ORDER)
                .toList();
    }

    public ArchiveSpec newestArchive() {
        return archives().get(archives().size() - 1).getSpec();
    }

    public String archiveName(int index) {
        return archives().get(index).getMetadata().getName();
    }

    /** Merges YAML over the archive's spec. */
    public Sample editArchive(int index, String yaml, Object... arguments) {
        platform.kubectl()
                .run(
                        "patch",
                        "tenantarchive",
                        archiveName(index),
                        "--type=merge",
                        "-p",
                        "spec: " + yaml.formatted(arguments));
        return this;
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
        String[] host = secret.get("host").split("\\.");
        return DriverManager.getConnection(secret.get("jdbc-uri")
                        .replace(secret.get("host") + ":5432", "127.0.0.1:" + platform.portOf(host[1], host[0]))
                + "&sslmode=disable&socketTimeout=60");
    }

    /** Asks for a DatabaseCopy in the default environment. */
    public Sample copy(String copyName, String copySpec, Object... arguments) {
        platform.kubectl()
                .apply(
                        "---\n{apiVersion: tenant.example.com/v1, kind: DatabaseCopy, metadata: {name: %s, namespace: %s}, spec: %s}"
                                .formatted(copyName, namespace(), copySpec.formatted(arguments)));
        return this;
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
}
