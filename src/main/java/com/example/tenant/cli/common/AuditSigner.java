package com.example.tenant.cli.common;

import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Audit;
import com.example.tenant.k8s.LiveView;
import io.fabric8.kubernetes.api.model.authentication.SelfSubjectReview;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Adds audit entries to an archive under the user name that the API server reports, which the guard checks. */
public record AuditSigner(String user) {
    public static AuditSigner of(LiveView cluster) {
        return new AuditSigner(cluster.client()
                .authentication()
                .v1()
                .selfSubjectReviews()
                .create(new SelfSubjectReview())
                .getStatus()
                .getUserInfo()
                .getUsername());
    }

    public TenantArchive addEntry(
            TenantArchive archive, AuditEntry.Action action, String subject, @Nullable String detail) {
        return Audit.add(archive, Audit.entry(Instant.now(), action, subject, user, detail));
    }
}
