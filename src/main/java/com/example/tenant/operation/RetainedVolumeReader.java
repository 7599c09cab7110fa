package com.example.tenant.operation;

import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.Claims;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.database.EndReader;
import com.example.tenant.drill.Scratch;
import com.example.tenant.k8s.Kube;
import com.example.tenant.restore.ClaimBinder;
import com.example.tenant.restore.Undeletes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Shell;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gives a sealed archive's retained volumes claims in a scratch namespace, and reads where their WAL ends. */
@Shell
record RetainedVolumeReader(Kube kube, EndReader ends) {
    /**
     * Empty until the Job has ended.
     *
     * @param like gives the Job its placement
     * @param cluster the claims are named and labelled for a Cluster of this name
     */
    Optional<DatabaseEnd> read(TenantArchive archive, Scratch scratch, Cluster like, String cluster, String occasion) {
        List<PersistentVolumeClaim> claims = new ArrayList<>();
        for (RetainedVolume volume : Undeletes.databaseVolumes(archive.getSpec())) {
            PersistentVolumeClaim claim = Claims.ofPrimary(volume, archive, scratch.namespace(), cluster);
            Optional<String> obstacle = new ClaimBinder(kube).bind(archive.name(), volume, claim);
            if (obstacle.isPresent()) {
                return Optional.of(DatabaseEnd.unreadable(
                        occasion, "the volume " + volume.name() + " cannot be used: " + obstacle.get()));
            }
            claims.add(claim);
        }
        // The files belong to the user, and have the format of the version, that the archive records.
        ObjectNode spec = Json.tree(like.getSpec()).retain("affinity", "inheritedMetadata", "imagePullSecrets");
        var reader = new Cluster();
        reader.setMetadata(scratch.metadata(cluster));
        reader.setSpec(Json.as(Json.merge(spec, archive.getSpec().clusterOverlay()), ClusterSpec.class));
        return ends.read(reader, String.valueOf(archive.getSpec().imageName()), claims, occasion);
    }
}
