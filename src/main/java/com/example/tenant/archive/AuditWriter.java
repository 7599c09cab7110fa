package com.example.tenant.archive;

import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.k8s.Kube;
import com.example.tenant.util.Shell;

/** Writes to an archive's audit log what the operator has done with its data. */
@Shell
public record AuditWriter(Kube kube) {
    /** Fails with a conflict if the archive is changed meanwhile. */
    public void note(String archive, AuditEntry entry) {
        TenantArchive seen = kube.live().get(TenantArchive.class, archive);
        if (seen != null && seen.phase() != TenantArchive.Phase.ERASED) {
            kube.writer().change(seen, Audit.add(seen, entry));
        }
    }
}
