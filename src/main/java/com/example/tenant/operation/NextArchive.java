package com.example.tenant.operation;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.archive.Archives;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.k8s.Kube;
import com.example.tenant.util.Shell;
import java.util.Optional;

/** Creates the archive that an operation's database goes on with. It gets the Cluster's UID only once the operation can no longer roll back. */
@Shell
record NextArchive(Kube kube, OperationInputs inputs, DatabaseOperation operation) {
    /** The operation must record the name first, so that no archive is left that nothing knows of. */
    TenantArchive planned(ImmutableSettings after) {
        DatabaseOperation.Spec spec = operation.getSpec();
        RestoreFrom request = spec.restoreFrom();
        var origin = request == null
                ? new ArchiveSpec.Origin(spec.from(), null, null, true)
                : new ArchiveSpec.Origin(spec.source(), request.targetTime(), request, null);
        TenantArchive next = ArchiveSpecs.next(
                inputs.context().tenant(),
                inputs.settings(),
                after,
                origin,
                kube.caches().of(TenantArchive.class, spec.tenant()),
                kube.now());
        ArchiveSpec was = inputs.archive().getSpec();
        ArchiveSpec.Adoption adoption = was.adoption();
        ArchiveSpec.Adoption stillAdopted = adoption == null ? null : adoption.withRestarts(null);
        ArchiveSpec source = inputs.source(spec).orElse(inputs.archive()).getSpec();
        // It inherits the holds at the switch. Until then it has nothing that they could be meant for.
        return Archives.withSpec(
                next,
                next.getSpec()
                        .withHolds(null)
                        .withAdoption(stillAdopted)
                        .withRecoveryParameters(source.recoveryParameters())
                        .withRestorableBy(request == null ? was.restorableBy() : null)
                        .withServiceAccountTemplate(was.serviceAccountTemplate()));
    }

    /** Empty if the operation has not recorded that name yet. */
    Optional<TenantArchive> ensure(TenantArchive planned) {
        return Optional.of(planned.name())
                .filter(name -> name.equals(operation.getStatus().to()))
                .map(name -> kube.caches()
                        .find(TenantArchive.class, name)
                        .orElseGet(() -> kube.writer().create(planned)));
    }
}
