package com.example.tenant.settings;

import com.example.tenant.api.Variable;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.ClusterSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which fields of CNPG's Cluster spec a clusterOverlay may set. A field that is not listed here is refused. */
public final class OverlayFields {
    /** Each path includes its subfields. */
    public static final List<String> ALLOWED = words("""
        affinity.additionalPodAffinity affinity.additionalPodAntiAffinity affinity.enablePodAntiAffinity
        affinity.nodeAffinity affinity.nodeSelector affinity.podAntiAffinityType affinity.tolerations
        affinity.topologyKey
        backup.volumeSnapshot.annotations backup.volumeSnapshot.labels
        backup.volumeSnapshot.onlineConfiguration.immediateCheckpoint
        backup.volumeSnapshot.tablespaceClassName backup.volumeSnapshot.walClassName
        bootstrap.initdb.builtinLocale bootstrap.initdb.dataChecksums bootstrap.initdb.encoding
        bootstrap.initdb.icuLocale bootstrap.initdb.icuRules bootstrap.initdb.locale bootstrap.initdb.localeCType
        bootstrap.initdb.localeCollate bootstrap.initdb.localeProvider bootstrap.initdb.postInitApplicationSQL
        bootstrap.initdb.postInitApplicationSQLRefs bootstrap.initdb.postInitSQL bootstrap.initdb.postInitSQLRefs
        bootstrap.initdb.postInitTemplateSQL bootstrap.initdb.postInitTemplateSQLRefs bootstrap.initdb.walSegmentSize
        certificates description enablePDB enableSuperuserAccess env envFrom ephemeralVolumeSource
        ephemeralVolumesSizeLimit externalClusters failoverDelay imagePullPolicy imagePullSecrets
        inheritedMetadata.annotations inheritedMetadata.labels livenessProbeTimeout logLevel managed.services
        maxSyncReplicas minSyncReplicas monitoring podSecurityContext podSelectorRefs postgresGID postgresUID
        postgresql.extensions postgresql.ldap postgresql.pg_hba postgresql.pg_ident postgresql.promotionTimeout
        postgresql.shared_preload_libraries postgresql.syncReplicaElectionConstraint postgresql.synchronous
        primaryLease primaryUpdateMethod primaryUpdateStrategy priorityClassName probes projectedVolumeTemplate
        replicationSlots schedulerName seccompProfile securityContext serviceAccountTemplate
        smartShutdownTimeout startDelay stopDelay
        storage.pvcTemplate.accessModes storage.pvcTemplate.selector storage.pvcTemplate.volumeAttributesClassName
        storage.pvcTemplate.volumeMode storage.resizeInUseVolumes
        superuserSecret switchoverDelay tablespaces topologySpreadConstraints walStorage
        """);

    private static final String FOREIGN_VOLUME_REASON =
            "a volume that the operator did not provision could contain other data; write restoreFrom";
    private static final String LAST_WAL = "a safe deletion relies on the primary's last WAL being archived";

    /** By path: why the field is refused, or what to write instead. */
    public static final Map<String, String> REFUSED = Map.ofEntries(
            ownedBy("backup.barmanObjectStore", "backup.objectStore"),
            ownedBy("backup.retentionPolicy", "backup.retentionPolicy"),
            Map.entry("backup.target", LAST_WAL),
            ownedBy("backup.volumeSnapshot.className", "backup.volumeSnapshot.className"),
            ownedBy("backup.volumeSnapshot.online", "backup.volumeSnapshot.online"),
            Map.entry("backup.volumeSnapshot.onlineConfiguration.waitForArchive", LAST_WAL),
            ownedBy("backup.volumeSnapshot.snapshotOwnerReference", "backup.volumeSnapshot.snapshotOwnerReference"),
            ownedBy("bootstrap.initdb.database", "databases"),
            ownedBy("bootstrap.initdb.import", "restoreFrom.import"),
            Map.entry(
                    "bootstrap.initdb.options",
                    "options can put data outside the volumes; write initdb's named fields"),
            ownedBy("bootstrap.initdb.owner", "databases[].owner"),
            ownedBy("bootstrap.initdb.secret", "databases[].passwordSecret"),
            ownedBy("bootstrap.pg_basebackup", "restoreFrom"),
            ownedBy("bootstrap.recovery", "restoreFrom"),
            ownedBy("imageCatalogRef", "imageCatalogRef"),
            ownedBy("imageName", "imageName"),
            ownedBy("instances", "instances"),
            ownedBy("managed.roles", "roles"),
            Map.entry("nodeMaintenanceWindow", "it lets CloudNativePG give up volumes with no backup"),
            Map.entry("plugins", "the operator must know where WAL goes"),
            Map.entry("postgresql.enableAlterSystem", "ALTER SYSTEM could stop the archiving, or undo a shut-out"),
            ownedBy("postgresql.parameters", "parameters"),
            Map.entry("replica", "a replica cluster has no primary of its own to shut out and back up"),
            ownedBy("resources", "resources"),
            Map.entry(
                    "serviceAccountName",
                    "the backup sidecar works only under the Cluster's own account; write serviceAccountTemplate"),
            Map.entry("storage.pvcTemplate.dataSource", FOREIGN_VOLUME_REASON),
            Map.entry("storage.pvcTemplate.dataSourceRef", FOREIGN_VOLUME_REASON),
            ownedBy("storage.pvcTemplate.resources", "storage.size"),
            ownedBy("storage.pvcTemplate.storageClassName", "storage.storageClass"),
            Map.entry("storage.pvcTemplate.volumeName", FOREIGN_VOLUME_REASON),
            ownedBy("storage.size", "storage.size"),
            ownedBy("storage.storageClass", "storage.storageClass"));

    /** These fields are applied only when a database is created. */
    public static final List<String> INITDB_FIELDS =
            ALLOWED.stream().filter(field -> field.startsWith("bootstrap.")).toList();

    /** The names of the external clusters that restores and subscriptions use. */
    public static final String RESERVED_EXTERNAL_CLUSTERS = "origin|publisher-.*";

    private static final Set<String> METADATA_FIELDS = Set.of(
            "inheritedMetadata.annotations",
            "inheritedMetadata.labels",
            "backup.volumeSnapshot.annotations",
            "backup.volumeSnapshot.labels");

    /** The guard, the shut-out and the gate read these on volumes, pods and snapshots. */
    private static final Pattern RESERVED_METADATA_KEY = Pattern.compile(Pattern.quote(MetadataKeys.PREFIX)
            + ".*|cnpg\\.io/(?!reload$).*|kubectl\\.kubernetes\\.io/restartedAt|role|" + MetadataKeys.TENANT);

    private OverlayFields() {}

    static List<String> words(String text) {
        return List.of(text.strip().split("\\s+", -1));
    }

    private static Map.Entry<String, String> ownedBy(String field, String own) {
        return Map.entry(field, "write postgres." + own);
    }

    /** The overlay's refused fields, by path, with the reason for each. */
    public static Map<String, String> refusedIn(JsonNode overlay) {
        Map<String, String> refused = new TreeMap<>();
        collect("", overlay, refused);
        return refused;
    }

    private static void collect(String parent, JsonNode object, Map<String, String> refused) {
        for (var field : object.properties()) {
            String path = parent + field.getKey();
            if (field.getKey().contains(".")) {
                refused.put(path, "write it as nested fields");
            } else if (REFUSED.containsKey(path)) {
                refused.put(path, REFUSED.get(path));
            } else if (ALLOWED.contains(path)) {
                checkValue(path, field.getValue()).ifPresent(reason -> refused.put(path, reason));
            } else if (Stream.concat(ALLOWED.stream(), REFUSED.keySet().stream())
                    .noneMatch(known -> known.startsWith(path + "."))) {
                refused.put(path, "this release knows no such field of a Cluster's spec");
            } else if (field.getValue().isObject()) {
                collect(path + ".", field.getValue(), refused);
            } else {
                refused.put(path, "write an object");
            }
        }
    }

    /** Why the value of an allowed field is refused, if it is. */
    private static Optional<String> checkValue(String path, JsonNode value) {
        try {
            Json.as(ClusterOverlay.treeWith(path, value), ClusterSpec.class);
        } catch (IllegalArgumentException e) {
            return Optional.of("its value is of the wrong type");
        }
        if (METADATA_FIELDS.contains(path)) {
            return checkMetadata(value);
        }
        return switch (path) {
            case "ephemeralVolumeSource" ->
                checkVolumeSource(value.at("/volumeClaimTemplate/spec"))
                        .or(() -> checkMetadata(value.at("/volumeClaimTemplate/metadata/labels")))
                        .or(() -> checkMetadata(value.at("/volumeClaimTemplate/metadata/annotations")));
            case "walStorage" -> checkVolume(value);
            case "tablespaces" ->
                value.isArray()
                        ? value.valueStream()
                                .flatMap(tablespace -> checkVolume(tablespace.path("storage")).stream())
                                .findFirst()
                        : Optional.of("write a list");
            case "env" ->
                named(value, Variable.RESERVED)
                        .map(name -> name + " would change where backups go, or their credentials");
            case "externalClusters" ->
                named(value, RESERVED_EXTERNAL_CLUSTERS)
                        .map(name -> "the name " + name + " is reserved for the operator");
            default -> Optional.empty();
        };
    }

    private static Optional<String> named(JsonNode list, String pattern) {
        return list.valueStream()
                .map(entry -> entry.path("name").asText())
                .filter(name -> name.matches(pattern))
                .findFirst();
    }

    private static Optional<String> checkMetadata(JsonNode marks) {
        return marks.propertyStream()
                .filter(mark -> RESERVED_METADATA_KEY.matcher(mark.getKey()).matches()
                        || (mark.getKey().equals(MetadataKeys.MANAGED_BY)
                                && mark.getValue().asText().equals(MetadataKeys.OPERATOR)))
                .map(mark -> "the guard and a safe deletion rely on " + mark.getKey())
                .findFirst();
    }

    private static Optional<String> checkVolumeSource(JsonNode claim) {
        return Optional.of(FOREIGN_VOLUME_REASON)
                .filter(reason ->
                        Stream.of("dataSource", "dataSourceRef", "volumeName").anyMatch(claim::has));
    }

    private static Optional<String> checkVolume(JsonNode storage) {
        return ExtraVolumes.sizeOf(storage).isPresent()
                ? checkVolumeSource(storage.path("pvcTemplate"))
                : Optional.of("give each volume a size, such as 1Gi");
    }
}
