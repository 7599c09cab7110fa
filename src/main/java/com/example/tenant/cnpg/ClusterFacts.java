package com.example.tenant.cnpg;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.cnpg.postgresql.v1.ClusterStatus;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.client.utils.Utils;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Facts read from a CNPG Cluster.
 *
 * @param stopped whether its hibernation is complete
 * @param archiving null until CNPG reports on it
 * @param store the ObjectStore that its WAL goes to
 * @param stoppedAt when its hibernation became complete, which tells one stop from the next
 * @param tablespacesSince when it got its newest tablespace
 * @param rejectsClients whether its spec keeps all clients and subscriptions out
 */
public record ClusterFacts(
        ObjectRef ref,
        long generation,
        @Nullable String archive,
        ClusterPhase phase,
        String phaseText,
        long instances,
        long readyInstances,
        @Nullable String primary,
        boolean primarySettled,
        boolean everHadPrimary,
        @Nullable Long timeline,
        @Nullable Boolean archiving,
        String archivingMessage,
        @Nullable String store,
        @Nullable String serverName,
        boolean hibernated,
        boolean stopped,
        boolean fenced,
        boolean onlineSnapshots,
        @Nullable String stoppedAt,
        Instant tablespacesSince,
        boolean rejectsClients,
        @Nullable String restartToken,
        GateState gate) {
    public static final String REJECT_ALL = "host all all all reject";
    public static final String NO_STATUS = "no status yet";

    public static ClusterFacts of(Cluster cluster) {
        ClusterSpec spec = cluster.getSpec();
        ClusterStatus status = requireNonNullElse(cluster.getStatus(), new ClusterStatus());
        String phase = requireNonNullElse(status.getPhase(), "");
        String primary = requireNonNullElse(status.getCurrentPrimary(), "");
        Optional<Condition> archiving = Optionals.orEmpty(status.getConditions()).stream()
                .filter(condition -> "ContinuousArchiving".equals(condition.getType()))
                .findFirst();
        // ContinuousArchiving is true even with no archiver, or with skipWalArchiving. The plugin archives regardless
        // of isWALArchiver.
        Map<String, String> archiver = Optionals.orEmpty(spec.getPlugins()).stream()
                .filter(plugin -> Cnpg.PLUGIN.equals(plugin.getName()) && requireNonNullElse(plugin.getEnabled(), true))
                .filter(plugin -> !"enabled".equals(MetadataKeys.annotation(cluster, Cnpg.SKIP_WAL_ARCHIVING)))
                .findFirst()
                .map(plugin -> Optionals.orEmpty(plugin.getParameters()))
                .orElse(Map.of());
        Optional<Condition> hibernation = Optionals.orEmpty(status.getConditions()).stream()
                .filter(condition ->
                        Cnpg.HIBERNATION.equals(condition.getType()) && "True".equals(condition.getStatus()))
                .findFirst();
        var postgresql = spec.getPostgresql();
        String gate = MetadataKeys.annotation(cluster, MetadataKeys.GATE);
        return new ClusterFacts(
                ObjectRef.of(cluster),
                requireNonNullElse(cluster.getMetadata().getGeneration(), 0L),
                MetadataKeys.annotation(cluster, MetadataKeys.ARCHIVE),
                ClusterPhase.of(phase),
                (phase.isEmpty() ? NO_STATUS : phase)
                        + (Utils.isNullOrEmpty(status.getPhaseReason()) ? "" : ": " + status.getPhaseReason()),
                requireNonNullElse(spec.getInstances(), 1L),
                requireNonNullElse(status.getReadyInstances(), 0L),
                primary.isEmpty() ? null : primary,
                !primary.isEmpty() && primary.equals(status.getTargetPrimary()),
                !primary.isEmpty() || Utils.isNotNullOrEmpty(status.getCurrentPrimaryTimestamp()),
                status.getTimelineID(),
                archiving.map(condition -> "True".equals(condition.getStatus())).orElse(null),
                archiving.map(Condition::getMessage).orElse("no cause given"),
                archiver.get(Cnpg.STORE_PARAMETER),
                archiver.get(Cnpg.SERVER_PARAMETER),
                "on".equals(MetadataKeys.annotation(cluster, Cnpg.HIBERNATION)),
                hibernation.isPresent(),
                !requireNonNullElse(MetadataKeys.annotation(cluster, Cnpg.FENCED), "[]")
                        .equals("[]"),
                spec.getBackup() != null
                        && spec.getBackup().getVolumeSnapshot() != null
                        && Optionals.isTrue(spec.getBackup().getVolumeSnapshot().getOnline()),
                hibernation.map(Condition::getLastTransitionTime).orElse(null),
                TablespaceRecord.since(cluster),
                postgresql != null
                        && Optionals.orEmpty(postgresql.getPg_hba()).indexOf(REJECT_ALL) == 0
                        && "0"
                                .equals(Optionals.orEmpty(postgresql.getParameters())
                                        .get(Cnpg.LOGICAL_WORKERS)),
                MetadataKeys.annotation(cluster, Cnpg.RESTARTED_AT),
                gate == null ? GateState.UNTOUCHED : Json.read(gate, GateState.class));
    }

    /** Whether the Cluster sends its WAL to the archive's serverName, in whichever ObjectStore it names. */
    public boolean archivesTo(ArchiveSpec spec) {
        return store != null && spec.serverName().equals(serverName);
    }

    /** An identifier that differs for each shutdown of the Cluster. */
    public String shutdownId() {
        return Hashes.of(ref.uid(), Long.toString(generation), stoppedAt);
    }

    /** An instance's claims have the instance's name, or begin with it. */
    public boolean isPrimaryClaim(String claim) {
        return primary != null && (claim.equals(primary) || claim.startsWith(primary + "-"));
    }

    public String namespace() {
        return requireNonNull(ref.namespace());
    }

    public String name() {
        return ref.name();
    }

    public String uid() {
        return ref.uid();
    }
}
