package com.example.tenant.restore;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RetainedData;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.WalPosition;
import com.example.tenant.cnpg.Claims;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which retained data is restored when a removed environment is created again. */
public final class Undeletes {
    /** Node affinity keys that tie a volume to one node, rather than to a zone where a new node may appear. */
    private static final Pattern OF_ONE_NODE = Pattern.compile(".*(hostname|/node|/nodename)");

    private Undeletes() {}

    /**
     * The archives whose retained data is restored, newest first, back to the environment's last database with data. If
     * the source is older and was restored into no other namespace, only it is used: later databases started afresh.
     */
    static List<TenantArchive> archivesToRestore(
            EnvironmentId id, String namespaceUid, List<TenantArchive> archives, @Nullable TenantArchive source) {
        List<TenantArchive> records = new ArrayList<>();
        for (TenantArchive archive : archives.stream()
                .sorted(Lineage.OLDEST_FIRST.reversed())
                .filter(other -> other.environment().equals(id.environment()))
                .toList()) {
            ArchiveSpec spec = archive.getSpec();
            if (spec.retained() != null && !spec.erasingOrErased()) {
                records.add(archive);
            }
            if (spec.mayHaveData()) {
                break;
            }
        }
        if (source == null || records.stream().anyMatch(record -> record.name().equals(source.name()))) {
            return records;
        }
        RetainedData own = source.getSpec().retained();
        boolean restorable = own != null
                && own.namespaceUID() != null
                && (own.restoredInto() == null || namespaceUid.equals(own.restoredInto()));
        return restorable ? List.of(source) : records;
    }

    /** Describes the application's volumes and Secrets that could not be restored with the rest of the archive. */
    public static List<String> applicationGaps(TenantArchive archive) {
        RetainedData retained = archive.getSpec().retained();
        if (retained == null || retained.restoredInto() == null) {
            return List.of();
        }
        return Stream.concat(
                        retained.volumes().stream()
                                .filter(volume -> volume.use() == RetainedVolume.Use.APPLICATION
                                        && volume.state() == RetainedVolume.State.LOST)
                                .map(volume -> "the volume of the claim "
                                        + volume.claim().name() + " is lost: " + volume.problem()),
                        Stream.ofNullable(retained.secretsPassedOver())
                                .map(names -> "the namespace already had Secrets named " + String.join(", ", names)
                                        + ", which were not overwritten; the earlier ones are in the Secret "
                                        + Names.keptSecrets(archive.name()) + " of the operator's namespace"))
                .toList();
    }

    /** The archive that the new database starts from, if it belongs to the same environment. */
    static Optional<TenantArchive> ownSource(
            EnvironmentId id, ArchiveSpec.Origin origin, List<TenantArchive> archives) {
        return archives.stream()
                .filter(archive -> archive.name().equals(origin.archive())
                        && archive.environment().equals(id.environment()))
                .findFirst();
    }

    /** The volumes that a restore of the whole archive could start from, whatever their state. */
    public static List<RetainedVolume> databaseVolumes(ArchiveSpec archive) {
        Seal seal = archive.seal();
        return seal == null || archive.phase() != TenantArchive.Phase.SEALED || archive.erasingOrErased()
                ? List.of()
                : archive.retainedVolumes().stream()
                        .filter(volume -> volume.use() == RetainedVolume.Use.DATABASE
                                && seal.clearedUIDs().contains(volume.claim().uid())
                                && Claims.isNamedFor(volume.claim().name(), archive.clusterName()))
                        .toList();
    }

    /** Whether the archive records all database volumes as retained, with exactly one data volume among them. */
    public static boolean hasDatabaseVolumes(ArchiveSpec archive) {
        List<RetainedVolume> volumes = databaseVolumes(archive);
        return volumes.stream().allMatch(volume -> volume.state() == RetainedVolume.State.RETAINED)
                && volumes.stream()
                                .filter(volume -> volume.claim().name().matches(".*-[0-9]+")
                                        && !volume.claim().name().contains("-tbs-"))
                                .count()
                        == 1;
    }

    /** Returns a message if the volume is tied to a node that no longer exists. */
    static Optional<String> missingNode(PersistentVolume volume, List<Node> nodes) {
        var affinity = volume.getSpec().getNodeAffinity();
        List<NodeSelectorTerm> terms = affinity == null || affinity.getRequired() == null
                ? List.of()
                : affinity.getRequired().getNodeSelectorTerms();
        List<String> missing = terms.stream()
                .flatMap(term -> term.getMatchExpressions().stream()
                        .filter(rule -> rule.getOperator().equals("In")
                                && OF_ONE_NODE.matcher(rule.getKey()).matches()
                                && nodes.stream()
                                        .noneMatch(node -> rule.getValues()
                                                .contains(String.valueOf(MetadataKeys.label(node, rule.getKey())))))
                        .limit(1))
                .map(rule -> String.join(", ", rule.getValues()))
                .toList();
        return missing.isEmpty() || missing.size() < terms.size()
                ? Optional.empty()
                : Optional.of("its node " + String.join(", ", missing) + " is gone");
    }

    /** Returns a message if the volumes do not contain the database as it was sealed. */
    public static Optional<String> mismatch(DatabaseEnd read, ArchiveSpec archive) {
        WalPosition sealed = requireNonNull(archive.seal()).end();
        if (read.problem() != null) {
            return Optional.of("they cannot be attached and read: " + read.problem());
        }
        if (archive.systemID() != null && !archive.systemID().equals(read.systemId())) {
            return Optional.of("they hold another database, with the system identifier " + read.systemId());
        }
        return sealed == null || sealed.equals(read.position())
                ? Optional.empty()
                : Optional.of("the database on them has run since it was sealed at " + sealed.text());
    }
}
