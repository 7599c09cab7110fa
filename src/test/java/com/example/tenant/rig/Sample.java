package com.example.tenant.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** One test's Tenant, with a class and credentials of its own, and what tests do to it. */
public final class Sample extends ObservedTenant {
    private static final AtomicInteger COUNT = new AtomicInteger();
    private static final String RUN = Long.toString(System.currentTimeMillis() / 1000 % 46_656, Character.MAX_RADIX);

    /** So that no scheduled backup falls into a test by chance. */
    private static final String FAR_OFF = "0 "
            + Instant.now().plus(Duration.ofHours(12)).atZone(ZoneOffset.UTC).getHour() + " * * *";

    private String className;
    private ObjectNode classSpec;
    private ObjectNode spec;

    private Sample(Platform platform, String name, ObjectNode classSpec, ObjectNode spec) {
        super(platform, name);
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

    /** The YAML of a store on the second server, whose Secret this creates. */
    public String secondStore(String path) {
        operatorSecret("second-" + name, Map.of("ID", Platform.Bucket.ACCESS_KEY, "KEY", Platform.Bucket.SECOND_KEY));
        return "{destinationPath: '%s', endpointURL: '%s', s3Credentials: {accessKeyId: {name: 'second-{tenant}', key: ID}, secretAccessKey: {name: 'second-{tenant}', key: KEY}}}"
                .formatted(path, platform.secondBucket(name).endpoint());
    }

    public Sample withVault() {
        return withClass("backup: {vault: {objectStore: %s}}", secondStore("s3://backups/vault"));
    }

    /** Asks for the move to the second server, and approves it. */
    public Sample withMove() {
        return with(
                "postgres: {backup: {objectStore: %s}, approve: {destinationPath: 's3://backups/moved'}}",
                secondStore("s3://backups/moved"));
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
                assertThat(status.condition("Ready").orElseThrow()).matches(StatusCondition::hasStatusTrue);
            }
        });
        return this;
    }

    public Sample active() {
        return apply().awaitPhase(TenantStatus.Phase.ACTIVE);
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

    public void waive(String... uids) {
        platform.kubectl()
                .run(
                        "annotate",
                        "--overwrite",
                        "tenant",
                        name,
                        MetadataKeys.WAIVE_BACKUP + "=" + String.join(", ", uids));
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

    /** As the application would: a claim in the default environment, with a file of that name that holds the text. */
    public Sample withFile(String claim, String text) {
        platform.kubectl()
                .apply(
                        "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s, namespace: %s, labels: {app: shop}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
                                .formatted(claim, namespace()));
        platform.onVolume(namespace(), claim, "echo " + text + " >" + claim);
        return this;
    }

    public Sample withSecret(String secretName, String value) {
        admin.resource(new SecretBuilder()
                        .withNewMetadata()
                        .withName(secretName)
                        .withNamespace(namespace())
                        .endMetadata()
                        .addToStringData("key", value)
                        .build())
                .create();
        return this;
    }

    /** Takes the newest archive's database volumes away from the operator, so that a restore has only the backups. */
    public Sample withoutVolumes() {
        return withoutVolumes(archives().size() - 1);
    }

    public Sample withoutVolumes(int archive) {
        for (RetainedVolume volume : archives().get(archive).getSpec().retainedVolumes()) {
            if (volume.use() == RetainedVolume.Use.DATABASE) {
                platform.kubectl().run("annotate", "pv", volume.name(), MetadataKeys.PREFIX + "allow-delete=true");
                platform.kubectl().run("label", "pv", volume.name(), MetadataKeys.RETAINED_DATA + "-");
                awaitVolume(archive, volume.claim().name(), RetainedVolume.State.LOST);
            }
        }
        return this;
    }

    /** Asks for a DatabaseCopy in the default environment. */
    public Sample copy(String copyName, String copySpec, Object... arguments) {
        platform.kubectl()
                .apply(
                        "---\n{apiVersion: tenant.example.com/v1, kind: DatabaseCopy, metadata: {name: %s, namespace: %s}, spec: %s}"
                                .formatted(copyName, namespace(), copySpec.formatted(arguments)));
        return this;
    }
}
