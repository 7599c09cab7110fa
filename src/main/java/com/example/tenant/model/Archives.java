package com.example.tenant.model;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Changes to TenantArchives. Each gives a copy whose phase follows from its spec. */
public final class Archives {
    private Archives() {}

    public static TenantArchive of(ObjectMeta metadata, ArchiveSpec spec) {
        var archive = new TenantArchive();
        archive.setMetadata(metadata);
        archive.setSpec(spec);
        archive.setStatus(new TenantArchive.State(spec.phase()));
        return archive;
    }

    public static TenantArchive edited(TenantArchive archive, Consumer<ObjectNode> change) {
        ObjectNode spec = Json.tree(archive.getSpec());
        change.accept(spec);
        return of(archive.getMetadata(), Json.as(spec, ArchiveSpec.class));
    }

    /** The seal names the Cluster too, in case the operator was stopped before it had recorded that. */
    public static TenantArchive sealed(TenantArchive archive, Seal seal, @Nullable String clusterUid) {
        return edited(archive, spec -> spec.putPOJO("seal", seal).put("clusterUID", clusterUid));
    }

    public static TenantArchive reopened(TenantArchive archive) {
        return edited(archive, spec -> spec.remove("seal"));
    }

    public static TenantArchive lost(TenantArchive archive, Instant now) {
        return edited(archive, spec -> spec.put("lostAt", Times.stamp(now)));
    }

    /** Whether this Cluster is the life that the archive describes. */
    public static boolean describes(TenantArchive archive, ClusterFacts cluster) {
        ArchiveSpec spec = archive.getSpec();
        if (spec.clusterUID() != null) {
            return spec.clusterUID().equals(cluster.ref().uid());
        }
        return archive.getMetadata().getName().equals(cluster.archive())
                && spec.namespace().equals(cluster.ref().namespace())
                && spec.clusterName().equals(cluster.ref().name());
    }

    public static Optional<TenantArchive> find(List<TenantArchive> archives, ClusterFacts cluster) {
        return archives.stream().filter(archive -> describes(archive, cluster)).findFirst();
    }
}
