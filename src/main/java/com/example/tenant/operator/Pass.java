package com.example.tenant.operator;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.kube.Clients;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Words;
import com.example.tenant.status.Report;
import com.example.tenant.status.Waits;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pass over one Tenant: what it works from, and what it has found so far. */
final class Pass {
    private static final Logger LOG = LoggerFactory.getLogger(Pass.class);

    final Instant now = Instant.now();
    final Waits waits;
    final Report report;
    final List<EnvironmentSettings> environments;

    private Tenant tenant;
    private @Nullable Instant recheckAt;
    private boolean failed;
    private boolean stale;

    Pass(Tenant tenant) {
        this.tenant = tenant;
        this.environments = EnvironmentSettings.of(tenant);
        this.waits = new Waits(TenantStatus.of(tenant), now);
        this.report = new Report(waits);
    }

    Tenant tenant() {
        return tenant;
    }

    String name() {
        return tenant.getMetadata().getName();
    }

    void continueWith(Tenant written) {
        tenant = written;
    }

    /** Runs one part. Its failure is reported and does not hold up the others. */
    boolean attempt(Aspect aspect, String namespace, Runnable part) {
        return attempt(
                part,
                problem -> report.add(Finding.failed(aspect, problem.reason(), problem.getMessage())
                        .in(namespace)));
    }

    boolean attempt(Runnable part, Consumer<Problem> onFailure) {
        try {
            part.run();
            return true;
        } catch (Problem problem) {
            onFailure.accept(problem);
        } catch (KubernetesClientException e) {
            stale |= Clients.isConflict(e) || Clients.isNotFound(e);
            onFailure.accept(new Problem("RequestFailed", Words.cause(e)));
        } catch (RuntimeException e) {
            LOG.error("Tenant {}: unexpected failure", name(), e);
            onFailure.accept(new Problem(
                    "InternalError", Words.cause(e) + " (a fault of the operator; its log has the details)"));
        }
        failed = true;
        return false;
    }

    void add(String namespace, List<Finding> findings) {
        findings.forEach(finding -> report.add(finding.in(namespace)));
    }

    void recheckAt(@Nullable Instant time) {
        if (time != null && (recheckAt == null || time.isBefore(recheckAt))) {
            recheckAt = time;
        }
    }

    void recheckIn(Duration wait) {
        recheckAt(Instant.now().plus(wait));
    }

    @Nullable
    Instant nextCheck() {
        return recheckAt;
    }

    boolean failed() {
        return failed;
    }

    /** Whether a write met a newer object than the caches showed, which the next pass will see. */
    boolean stale() {
        return stale;
    }
}
