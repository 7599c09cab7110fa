package com.example.tenant.status;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.k8s.Clients;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.Lifetimes;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The inputs and findings of one pass over a Tenant, or over one of its environments. */
@Shell
public final class ReconcileContext {
    private static final Logger LOG = LoggerFactory.getLogger(ReconcileContext.class);

    private final InstantSource clock;
    private final Instant now;
    private final Waits waits;
    private final StatusReport report;
    private final List<EnvironmentSettings> environments;

    private Tenant tenant;
    private @Nullable Instant recheckAt;
    private boolean failed;
    private boolean stale;
    private boolean statusWithheld;

    /** The result of reconciling one environment. */
    public record Outcome(
            StatusReport report, @Nullable Instant nextCheck, boolean failed, boolean stale, Instant endedAt) {}

    public ReconcileContext(Tenant tenant, InstantSource clock) {
        this(tenant, clock, clock.instant());
    }

    private ReconcileContext(Tenant tenant, InstantSource clock, Instant now) {
        this(tenant, Lifetimes.unexpired(tenant, now), clock, now);
        recheckAt = Lifetimes.nextExpiry(tenant, now).orElse(null);
    }

    private ReconcileContext(Tenant tenant, List<EnvironmentSettings> environments, InstantSource clock, Instant now) {
        this.clock = clock;
        this.now = now;
        this.tenant = tenant;
        this.environments = environments;
        this.waits = new Waits(TenantStatus.of(tenant), now);
        this.report = new StatusReport(waits);
    }

    public Instant now() {
        return now;
    }

    public Waits waits() {
        return waits;
    }

    public StatusReport report() {
        return report;
    }

    public List<EnvironmentSettings> environments() {
        return environments;
    }

    public Tenant tenant() {
        return tenant;
    }

    public String name() {
        return tenant.name();
    }

    public void continueWith(Tenant written) {
        tenant = written;
    }

    /** Runs one step, and returns whether it succeeded. A failure is reported and does not block the other steps. */
    public boolean attempt(ConditionType conditionType, String namespace, Runnable part) {
        return attempt(part, problem -> failure(conditionType, namespace, problem.reason(), problem.getMessage()));
    }

    public boolean attempt(Runnable part, Consumer<Problem> onFailure) {
        try {
            part.run();
            return true;
        } catch (Problem problem) {
            onFailure.accept(problem);
        } catch (KubernetesClientException e) {
            stale |= Clients.isConflict(e) || Clients.isNotFound(e);
            onFailure.accept(new Problem(Reason.REQUEST_FAILED, Messages.cause(e)));
        } catch (RuntimeException e) {
            LOG.error("Tenant {}: unexpected failure", name(), e);
            onFailure.accept(new Problem(
                    Reason.INTERNAL_ERROR, Messages.cause(e) + " (a bug in the operator; its log has the details)"));
        }
        failed = true;
        return false;
    }

    public void add(String namespace, Finding finding) {
        report.add(finding.in(namespace));
    }

    public void add(String namespace, List<Finding> findings) {
        findings.forEach(finding -> add(namespace, finding));
    }

    public void recheckAt(@Nullable Instant time) {
        if (time != null && (recheckAt == null || time.isBefore(recheckAt))) {
            recheckAt = time;
        }
    }

    public void recheckIn(Duration wait) {
        recheckAt(clock.instant().plus(wait));
    }

    @Nullable
    public Instant nextCheck() {
        return recheckAt;
    }

    public boolean failed() {
        return failed;
    }

    /** Whether a request failed with Conflict or NotFound, so the caches lagged. The next pass sees newer objects. */
    public boolean stale() {
        return stale;
    }

    /** A context that shares no mutable state with this one, so that it can be used on another thread. */
    public ReconcileContext forEnvironment() {
        return new ReconcileContext(tenant, environments, clock, clock.instant());
    }

    public Outcome outcome() {
        recheckAt(waits.nextDeadline());
        return new Outcome(report, recheckAt, failed, stale, clock.instant());
    }

    /** Adds an environment's findings. Unless they are its latest, it reruns soon, so its recheck time is ignored. */
    public void addOutcome(Outcome environment, boolean latest) {
        report.addAll(environment.report());
        failed |= environment.failed();
        if (latest) {
            recheckAt(environment.nextCheck());
        }
    }

    public void markStale() {
        stale = true;
    }

    /** Skips the status update, because the stored status is more complete than this pass's. */
    public void withholdStatus() {
        statusWithheld = true;
    }

    /** Forces the status update, because something has finished that the next pass must know about. */
    public void requireStatus() {
        statusWithheld = false;
    }

    public boolean statusWithheld() {
        return statusWithheld;
    }

    /** Reports work in a namespace that is still under way. */
    public void pending(ConditionType type, String namespace, Reason reason, String message) {
        report.add(Finding.pending(type, reason, message).in(namespace));
    }

    /** Reports a failure in a namespace, without failing the pass. */
    public void failure(ConditionType type, String namespace, Reason reason, String message) {
        report.add(Finding.failed(type, reason, message).in(namespace));
    }
}
