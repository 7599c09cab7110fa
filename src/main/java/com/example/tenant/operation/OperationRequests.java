package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Approval;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.DatabaseOperationSpecBuilder;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.cnpg.ArchiveHistory;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.restore.RestoreFromRules;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.MaintenanceSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Quantities;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the operations that a running database's settings ask for.
 *
 * @param archive the database's current one
 * @param archives all of the tenant's
 * @param history the database's operations
 */
public record OperationRequests(
        DatabaseSettings settings,
        Cluster running,
        TenantArchive archive,
        List<TenantArchive> archives,
        List<DatabaseOperation> history) {
    /** In the order in which they run. */
    public List<DatabaseOperation.Spec> all() {
        return Stream.of(restore(), upgrade(), storage())
                .flatMap(Optional::stream)
                .toList();
    }

    private DatabaseOperationSpecBuilder spec(DatabaseOperation.Type type, String target) {
        EnvironmentId id = settings.id();
        return DatabaseOperationSpecBuilder.builder()
                .type(type)
                .tenant(id.tenant())
                .environment(id.environment())
                .namespace(id.namespace())
                .clusterName(settings.clusterName())
                .clusterUID(running.getMetadata().getUid())
                .from(archive.name())
                .target(target);
    }

    private Optional<DatabaseOperation.Spec> restore() {
        RestoreFrom request = settings.restoreFrom();
        ClusterFacts facts = ClusterFacts.of(running);
        if (request == null
                || !facts.everHadPrimary()
                || !RestoreFromRules.isFor(request, archive, archives)
                || wasAskedOfEarlierData(request)) {
            return Optional.empty();
        }
        String source = request.environment() == null
                ? request.archive()
                : ArchiveHistory.of(request.environment(), archives)
                        .current()
                        .map(TenantArchive::name)
                        .orElse(null);
        boolean rewind = ArchiveSpecs.isSelfOrAncestor(archive, source, archives)
                || history.stream().anyMatch(earlier -> isUndoneBy(earlier, source));
        boolean standby = archive.name().equals(source)
                && !request.hasTarget()
                && request.location() == null
                && archive.getSpec().objectStore() != null
                && facts.readyInstances() > 0
                && !facts.hibernated();
        return Optional.of(
                spec(rewind ? DatabaseOperation.Type.REWIND : DatabaseOperation.Type.REPLACEMENT, target(request))
                        .source(source)
                        .restoreFrom(request)
                        .standby(standby)
                        .build());
    }

    /** What a replacement displaced is the database's own earlier data too. */
    private boolean isUndoneBy(DatabaseOperation earlier, @Nullable String source) {
        return earlier.phase() == DatabaseOperation.Phase.SUCCEEDED
                && archive.name().equals(earlier.getStatus().to())
                && earlier.getSpec().from().equals(source);
    }

    public static String target(RestoreFrom request) {
        String data = request.archive() != null
                ? "the archive " + request.archive()
                : request.environment() != null
                        ? "the data of " + request.environment()
                        : Optionals.isTrue(request.empty()) ? "an empty database" : "a folder or an import";
        return request.hasTarget()
                ? data + " " + RestoreFrom.describeTarget(request.targetTime(), request.targetXID())
                : data;
    }

    private boolean wasAskedOfEarlierData(RestoreFrom request) {
        return history.stream()
                .map(DatabaseOperation::getSpec)
                .anyMatch(earlier ->
                        request.equals(earlier.restoreFrom()) && !earlier.from().equals(archive.name()));
    }

    /** Whether restoreFrom names this Cluster, was never applied, and never will be, because the data has been switched since. */
    boolean hasOutdatedRestore() {
        RestoreFrom request = settings.restoreFrom();
        List<TenantArchive> own = archives.stream()
                .filter(one ->
                        running.getMetadata().getUid().equals(one.getSpec().clusterUID()))
                .toList();
        return request != null
                && own.size() > 1
                && restore().isEmpty()
                && own.stream().anyMatch(one -> RestoreFromRules.names(request, one))
                && own.stream().noneMatch(one -> RestoreFromRules.wasRestoredFor(request, one));
    }

    private Optional<DatabaseOperation.Spec> upgrade() {
        MaintenanceSettings maintenance = settings.maintenance();
        return Optional.of(settings.image())
                .filter(image -> image.isLaterThan(ImmutableSettings.imageOf(running)) && maintenance.approves(image))
                .map(image -> spec(DatabaseOperation.Type.UPGRADE, image.text())
                        .major(image.major())
                        .staged(maintenance.ownApproval().major() == null)
                        .build());
    }

    private Optional<DatabaseOperation.Spec> storage() {
        MaintenanceSettings maintenance = settings.maintenance();
        Quantity size = ImmutableSettings.sizeOf(running);
        String storageClass = ImmutableSettings.storageClassOf(running, archive.getSpec(), settings);
        boolean moves = !Objects.equals(storageClass, settings.storageClass())
                && maintenance.approvesClass(settings.storageClass());
        boolean shrinks = Quantities.exceeds(size, settings.size()) && maintenance.approvesSize(settings.size());
        var wanted = new Sizing.Storage(
                shrinks ? settings.size() : Quantities.larger(size, settings.size()),
                moves ? settings.storageClass() : storageClass,
                null);
        Approval own = maintenance.ownApproval();
        return Optional.of(spec(
                                DatabaseOperation.Type.STORAGE,
                                wanted.size()
                                        + (wanted.storageClass() == null
                                                ? ""
                                                : " of the class " + wanted.storageClass()))
                        .source(archive.name())
                        .storage(wanted)
                        .standby(true)
                        .staged((moves && own.storageClass() == null) || (shrinks && own.size() == null))
                        .build())
                .filter(any -> moves || shrinks);
    }

    /** Whether the two are for the same request. */
    public static boolean same(DatabaseOperation.Spec one, DatabaseOperation.Spec other) {
        return one.type().restores()
                ? Objects.equals(one.restoreFrom(), other.restoreFrom())
                : one.type() == other.type() && one.target().equals(other.target()) && one.staged() == other.staged();
    }

    /** The ended operation that keeps the request from running again. */
    public Optional<DatabaseOperation> endedOperationFor(DatabaseOperation.Spec request) {
        return history.stream()
                .filter(earlier -> blocksRepeat(earlier) && same(request, earlier.getSpec()))
                .reduce((older, newer) -> newer);
    }

    private static boolean blocksRepeat(DatabaseOperation operation) {
        return !operation.getStatus().withdrawn()
                && (operation.phase() == DatabaseOperation.Phase.FAILED
                        || (operation.phase() == DatabaseOperation.Phase.SUCCEEDED
                                && !operation.type().restores()));
    }

    /** The ended operations whose request has left the settings. For one that succeeded that is its approval, since an undo takes the rest back. */
    List<DatabaseOperation> withdrawn() {
        List<DatabaseOperation.Spec> asked = all();
        return history.stream()
                .filter(OperationRequests::blocksRepeat)
                .filter(ended -> ended.phase() == DatabaseOperation.Phase.FAILED
                        ? asked.stream().noneMatch(request -> same(request, ended.getSpec()))
                        : !isApproved(ended.getSpec()))
                .toList();
    }

    private boolean isApproved(DatabaseOperation.Spec spec) {
        MaintenanceSettings maintenance = settings.maintenance();
        Sizing.Storage storage = spec.storage();
        return storage == null
                ? spec.major() != null
                        && spec.major().equals(maintenance.approval().major())
                : maintenance.approvesClass(storage.storageClass())
                        || maintenance.approvesSize(requireNonNull(storage.size()));
    }

    /** A new operation. It goes when its archive is deleted. */
    public static DatabaseOperation create(
            DatabaseOperation.Spec spec,
            TenantArchive from,
            List<DatabaseOperation> history,
            DatabaseOperation.State state) {
        String prefix = spec.from() + "-" + Json.word(spec.type()).toLowerCase(Locale.ROOT) + "-";
        int number = IntStream.iterate(1, next -> next + 1)
                .filter(next -> history.stream().noneMatch(other -> other.name().equals(prefix + next)))
                .findFirst()
                .orElseThrow();
        var operation = new DatabaseOperation();
        operation.setMetadata(new ObjectMetaBuilder()
                .withName(prefix + number)
                .withLabels(MetadataKeys.of(spec.tenant()))
                .build());
        operation.addOwnerReference(from);
        operation.setSpec(spec);
        operation.setStatus(state);
        return operation;
    }
}
