package com.example.tenant.restore;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.OnExistingArchive;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.RetainedData;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.SecretKeeper;
import com.example.tenant.cnpg.Claims;
import com.example.tenant.k8s.Kube;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentId;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.Namespace;
import java.util.List;

/** Puts a removed environment's Secrets and its application's claims back. What is in the namespace already stays as it is. */
@Shell
public record ApplicationReturn(Kube kube, SecretKeeper keeper) {

    /** Before a new database is made. Its passwords and its CA come back only with its own earlier data. */
    void beforeDatabase(
            ReconcileContext context,
            EnvironmentSettings environment,
            DatabaseSettings settings,
            ArchiveSpec.Origin origin) {
        EnvironmentId id = environment.id();
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, id.tenant());
        boolean ownData = Undeletes.ownSource(id, origin, archives).isPresent();
        boolean nothingChosen = origin.archive() == null
                && origin.request() == null
                && settings.onExistingArchive() != OnExistingArchive.START_EMPTY;
        if (environment.ephemeral() || !(ownData || nothingChosen)) {
            return;
        }
        if (ownData) {
            Undeletes.records(id, archives).forEach(archive -> keeper.putBack(archive, true, id.namespace()));
        }
        begin(id);
        bindClaims(context, id);
    }

    /** In every pass. An environment that has a database waits for {@link #beforeDatabase}, where a person may have to choose. */
    public void run(ReconcileContext context, EnvironmentSettings environment) {
        RestoreFrom request = environment.postgres().restoreFrom();
        if (!environment.hasDatabase()
                && !environment.ephemeral()
                && (request == null || !Optionals.isTrue(request.empty()))) {
            begin(environment.id());
        }
        bindClaims(context, environment.id());
    }

    private String namespaceUid(EnvironmentId id) {
        return requireNonNull(kube.caches().get(Namespace.class, null, id.namespace()))
                .getMetadata()
                .getUid();
    }

    /** The Secrets come back once, so that one which is deleted afterwards stays deleted. */
    private void begin(EnvironmentId id) {
        for (TenantArchive archive : Undeletes.records(id, kube.caches().of(TenantArchive.class, id.tenant()))) {
            RetainedData retained = requireNonNull(archive.getSpec().retained());
            String into = namespaceUid(id);
            if (retained.namespaceUID() == null
                    || into.equals(retained.namespaceUID())
                    || into.equals(retained.restoredInto())) {
                continue;
            }
            if (retained.restoredInto() == null) {
                keeper.putBack(archive, false, id.namespace());
            }
            if (retained.restoredInto() == null || !waiting(retained).isEmpty()) {
                kube.writer().change(archive, Archives.withRetained(archive, retained.putBackInto(into)));
            }
        }
    }

    private static List<RetainedVolume> waiting(RetainedData retained) {
        return retained.volumes().stream()
                .filter(volume -> volume.use() == RetainedVolume.Use.APPLICATION
                        && volume.state() == RetainedVolume.State.RETAINED)
                .toList();
    }

    private void bindClaims(ReconcileContext context, EnvironmentId id) {
        for (TenantArchive archive : kube.caches().of(TenantArchive.class, id.tenant())) {
            RetainedData retained = archive.getSpec().retained();
            if (retained == null
                    || archive.getSpec().erasingOrErased()
                    || !namespaceUid(id).equals(retained.restoredInto())) {
                continue;
            }
            String name = archive.getMetadata().getName();
            waiting(retained)
                    .forEach(volume -> context.attempt(
                            ConditionType.NAMESPACE,
                            id.namespace(),
                            () -> new ClaimBinder(kube)
                                    .bind(name, volume, Claims.of(volume, name, id.namespace()))
                                    .ifPresent(cause -> {
                                        throw new Problem(
                                                "VolumeNotRestored",
                                                "the claim " + volume.claim().name()
                                                        + " cannot get its retained volume " + volume.name() + " back: "
                                                        + cause + "; see VolumeNotRestored in the manual");
                                    })));
        }
    }
}
