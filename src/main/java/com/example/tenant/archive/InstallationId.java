package com.example.tenant.archive;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.Namespace;
import org.jspecify.annotations.Nullable;

/** Identifies this Kubernetes cluster among those that share a store. It survives a reinstall of the operator. */
@Shell
public final class InstallationId {
    private final LiveView live;
    private @Nullable String uid;

    public InstallationId(LiveView live) {
        this.live = live;
    }

    public synchronized String get() {
        if (uid == null) {
            uid = requireNonNull(live.get(Namespace.class, "kube-system"))
                    .getMetadata()
                    .getUid();
        }
        return uid;
    }

    /** Records this installation in an archive whose Cluster runs here. One that has ended keeps what it has. */
    public TenantArchive recordIn(TenantArchive archive) {
        return archive.phase() != TenantArchive.Phase.LIVE
                        || get().equals(archive.getSpec().installation())
                ? archive
                : Archives.withSpec(archive, archive.getSpec().withInstallation(get()));
    }
}
