package com.example.tenant.drill;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.restore.RestoreSource;
import com.example.tenant.restore.SourceAccess;
import com.example.tenant.tenancy.CnpgLocator;
import com.example.tenant.tenancy.DatabasePolicy;
import com.example.tenant.util.Json;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates a scratch namespace, and what a restore in it needs. */
@Shell
public record ScratchSetup(Kube kube, SourceAccess sources, CnpgLocator cnpg, String operatorNamespace) {
    /** Returns false if the namespace is someone else's, or is being deleted. */
    public boolean open(Scratch scratch) {
        Namespace namespace = kube.caches()
                .find(Namespace.class, scratch.namespace())
                .orElseGet(() -> kube.applier().createOr(scratch.desired(), existing -> existing));
        return scratch.owns(namespace) && !namespace.isMarkedForDeletion();
    }

    /** Lets the copy reach its source, and the store that it archives to, and nothing else. */
    public void isolate(Scratch scratch, @Nullable RestoreSource source, @Nullable StoreConfig archivesTo) {
        List<StoreConfig> stores = Stream.of(source == null ? null : sources.storeOf(source), archivesTo)
                .filter(Objects::nonNull)
                .toList();
        kube.applier().apply(DatabasePolicy.ofDrill(scratch.metadata(Names.ISOLATION), stores, cnpg.network()));
    }

    public void grant(Scratch scratch, RestoreSource source, String cluster, ResourceRequirements sidecar) {
        sources.grant(source, cluster, sidecar, kube.caches()::sourceSecret, scratch::metadata);
    }

    /** Copies image pull Secrets from the archive's namespace if it still exists, or else from the operator's. */
    public void copyPullSecrets(Scratch scratch, ArchiveSpec archive, Object clusterSpec) {
        Namespace home = kube.caches().get(Namespace.class, archive.namespace());
        List<String> places = home != null && archive.tenant().equals(MetadataKeys.owner(home))
                ? List.of(archive.namespace(), operatorNamespace)
                : List.of(operatorNamespace);
        for (String name : Json.tree(clusterSpec).path("imagePullSecrets").findValuesAsText("name")) {
            places.stream()
                    .flatMap(place ->
                            Stream.ofNullable(scratch.pullSecret(kube.live().get(Secret.class, place, name))))
                    .findFirst()
                    .ifPresent(kube.applier()::apply);
        }
    }
}
