package com.example.tenant.naming;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Api;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.cnpg.LocationRecord;
import com.example.tenant.cnpg.TablespaceRecord;
import com.example.tenant.database.GrownVolumes;
import com.example.tenant.database.RolloutRecord;
import com.example.tenant.util.Optionals;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The labels and annotations that the operator reads and writes. */
public final class MetadataKeys {
    public static final String TENANT = "tenant-id";
    public static final String MANAGED_BY = "managed-by";
    public static final String OPERATOR = "tenant-operator";
    public static final String DISPLAY_NAME_LABEL = "tenant-display-name";

    public static final String PREFIX = Api.GROUP + "/";
    public static final String FINALIZER = PREFIX + "tenant-cleanup";
    public static final String DRILL_FINALIZER = PREFIX + "drill-cleanup";
    public static final String DISPLAY_NAME = PREFIX + "display-name";
    public static final String WAIVE_BACKUP = PREFIX + "waive-backup";
    public static final String ENVIRONMENT = PREFIX + "environment";
    public static final String EPHEMERAL = PREFIX + "ephemeral";
    public static final String NODE_POOL = PREFIX + "node-pool";
    /** On a namespace: the name of the Cluster whose volumes the guard protects. */
    public static final String CLUSTER = PREFIX + "cluster";
    /** On a namespace: the deletion rules that apply after its environment has left the spec. */
    public static final String DELETION = PREFIX + "deletion";
    /** On a namespace: what the operator stopped managing under policy Retain; see {@link RetainedAnnotation}. */
    public static final String RETAINED = PREFIX + "retained";
    /** The part of a tenant that an object belongs to, as a {@link Component}. */
    public static final String COMPONENT = PREFIX + "component";
    /** The fields that the operator last applied, so that it can remove them later. */
    public static final String APPLIED = PREFIX + "applied";

    public static final String ARCHIVE = PREFIX + "archive";
    public static final String RESTORED_FROM = PREFIX + "restored-from";
    /** On a Cluster: the size that its restore needed, where that is more than the settings gave. */
    public static final String RESTORED_SIZE = PREFIX + "restored-size";
    /** On a Cluster: the part of the archive's clusterOverlay that its restore used. The settings override it. */
    public static final String RESTORED_OVERLAY = PREFIX + "restored-overlay";

    /** On a Cluster: its {@link TablespaceRecord}. */
    public static final String TABLESPACES = PREFIX + "tablespaces";

    /** On a Cluster: its {@link RolloutRecord}. */
    public static final String ROLLOUT = PREFIX + "rollout";

    /** On a Cluster: when an operation told CloudNativePG to leave it alone. */
    public static final String PAUSED_AT = PREFIX + "paused-at";

    /** On an operation's scratch namespace and what is in it: the DatabaseOperation's name. */
    public static final String OPERATION = PREFIX + "operation";

    /** On a Cluster: its {@link GrownVolumes}. */
    public static final String GROWN = PREFIX + "grown";

    /** On a namespace: the Tenant that may adopt it. Its owner writes this. */
    public static final String ADOPTABLE_BY = PREFIX + "adoptable-by";

    /** On a Cluster: the replication slots that other environments' subscriptions have made in it. */
    public static final String SLOTS = PREFIX + "slots";
    /** On the applications' NetworkPolicy: the labels that the database's pods inherit, as key=value,key=value. */
    public static final String DATABASE_LABELS = PREFIX + "database-labels";

    /** On an ObjectStore: its {@link LocationRecord}. */
    public static final String LOCATION = PREFIX + "location";
    /** On a Cluster: it is a restored copy, whose subscriptions would consume changes meant for the original. */
    public static final String COPY = PREFIX + "copy";
    /** On a Cluster that was restored to a point in time: the time of its last commit. */
    public static final String LAST_COMMIT = PREFIX + "last-commit";

    /** On a copy's Cluster: why it could not be checked. */
    public static final String UNCHECKED = PREFIX + "unchecked";

    /** On a Cluster restored from another environment: the roles that only the source declared, as JSON. */
    public static final String LOCKED_ROLES = PREFIX + "locked-roles";

    /** On such a Cluster: an Event has reported the roles that still have the source environment's passwords. */
    public static final String LOGINS_REPORTED = PREFIX + "logins-reported";

    /** On a Cluster: the gate's {@link GateState}. */
    public static final String GATE = PREFIX + "gate";
    /** On an ObjectStore: it was made with compression and an immediate checkpoint as its defaults. */
    public static final String FAST_DEFAULTS = PREFIX + "fast-defaults";
    /** On a TenantArchive: requests an inspection. It is removed when the result is written. */
    public static final String INSPECT = PREFIX + "inspect";
    /** On a TenantArchive, as UID/eraseAfter: skips the warning period for that erasure. */
    public static final String ERASE_NOW = PREFIX + "erase-now";

    /** On a TenantArchive, as its UID: confirms that the database no longer runs on its original Kubernetes cluster. */
    public static final String TAKE_OVER = PREFIX + "take-over";

    /** On a Cluster, while the API server or CNPG refuses a part of its clusterOverlay. */
    public static final String OVERLAY_REFUSED = PREFIX + "overlay-refused";

    /** On a TenantArchive, as its UID: confirms that the files that an erasure or a move cannot find are gone. */
    public static final String FILES_GONE = PREFIX + "files-gone";

    /** On a TenantArchive: it was created from files in a store, which a tenant's admins could have written. */
    public static final String DISCOVERED = PREFIX + "discovered";
    /** On a Backup or RestoreDrill: what the operator made it for. */
    public static final String PURPOSE = PREFIX + "purpose";
    /** On a drill's objects: the drill's name. */
    public static final String DRILL = PREFIX + "drill";

    public static final String DRILL_UID = PREFIX + "drill-uid";

    /** On a DatabaseCopy's objects, including its Cluster's pods and volumes: the DatabaseCopy's UID. */
    public static final String COPY_UID = PREFIX + "copy-uid";

    /** Labels a retained PersistentVolume, and the Secret with an archive's kept Secrets. The guard protects both. */
    public static final String RETAINED_DATA = PREFIX + "retained-data";
    /** On a PersistentVolume that the operator has set to Retain: the reclaim policy that it had. */
    public static final String RECLAIM_POLICY = PREFIX + "reclaim-policy";
    /** On a retained PersistentVolume: the claim that the operator last knew it to be bound to. */
    public static final String CLAIM_UID = PREFIX + "claim-uid";
    /** On a TenantArchive: the UIDs of retained volumes to release once it is verified, ignoring keepVolumesFor. */
    public static final String RELEASE_VOLUMES = PREFIX + "release-volumes";
    /** On a TenantArchive: the UIDs of retained volumes to destroy, although no backup has their data. */
    public static final String DESTROY_VOLUMES = PREFIX + "destroy-volumes";

    private MetadataKeys() {}

    public static @Nullable String label(HasMetadata object, String key) {
        return Optionals.orEmpty(object.getMetadata().getLabels()).get(key);
    }

    public static @Nullable String annotation(HasMetadata object, String key) {
        return Optionals.orEmpty(object.getMetadata().getAnnotations()).get(key);
    }

    public static Map<String, String> of(String tenant) {
        return Map.of(TENANT, tenant, MANAGED_BY, OPERATOR);
    }

    /** The Tenant that the object belongs to. Null unless it has both the tenant-id and the managed-by label. */
    public static @Nullable String owner(HasMetadata object) {
        return OPERATOR.equals(label(object, MANAGED_BY)) ? label(object, TENANT) : null;
    }

    /** The entries of an annotation that lists them with commas. */
    public static Set<String> listed(HasMetadata object, String key) {
        return Stream.of(requireNonNullElse(annotation(object, key), "").split(",", -1))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
