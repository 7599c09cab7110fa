package com.example.tenant.removal.execute;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.InstallationId;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.k8s.ServerClock;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.removal.erasure.Clocks;
import com.example.tenant.removal.erasure.ErasureAction;
import com.example.tenant.removal.erasure.ErasureEvidence;
import com.example.tenant.removal.erasure.ErasureGate;
import com.example.tenant.removal.erasure.ExpirySchedule;
import com.example.tenant.removal.erasure.FolderClearance;
import com.example.tenant.removal.erasure.WalExpiry;
import com.example.tenant.restore.RestoredSnapshots;
import com.example.tenant.settings.Stores;
import com.example.tenant.store.Eraser;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.k8s.storage.snapshot.v1.VolumeSnapshotClass;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContentSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one step of an archive's erasure: read the evidence, decide, write the record, and only then act. */
public record ErasureStep(
        Kube kube,
        ExpirySchedule schedule,
        StoreErasures stores,
        InstallationId installation,
        String operatorNamespace,
        Consumer<String> wakeTenant) {
    private static final Duration BUSY_POLL = Duration.ofSeconds(2);
    private static final Duration LONGEST_POLL = Duration.ofMinutes(10);

    /** Returns when to run again. An archive that only waits for its date causes no API request. */
    public Optional<Instant> run(TenantArchive cached) {
        String name = cached.name();
        if (WalExpiry.applies(cached)) {
            return expireWal(cached);
        }
        discardCopiedKeys(cached.getSpec());
        Clocks own = Clocks.of(kube.now(), kube.now());
        ExpirySchedule.ExpiryStatus status = schedule.of(cached, own);
        if (!status.due()) {
            stores.forget(name);
            if (MergePatch.between(
                            cached, ErasureGate.notDue(cached, status, own).wanted())
                    .isEmpty()) {
                return Optional.ofNullable(status.next());
            }
        }
        Optional<Instant> resting = stores.retryAt(cached, subject(cached, null))
                .filter(any -> cached.getSpec().otherLocations().isEmpty());
        try {
            return resting.isPresent() ? resting : step(name);
        } catch (RuntimeException e) {
            stores.forget(name);
            throw e;
        }
    }

    /** An adoption copies a store's keys to the operator's namespace. Deletes them once no archive needs them. */
    private void discardCopiedKeys(ArchiveSpec spec) {
        if (spec.phase() != TenantArchive.Phase.ERASED
                || spec.adoption() == null
                || requireNonNull(spec.erasure()).folder() == null) {
            return;
        }
        for (String name : secretsOf(spec)) {
            if (name.startsWith(Names.adoptedSecretPrefix(spec.namespace()))
                    && kube.caches().sourceSecret(name) != null
                    && kube.live().of(TenantArchive.class, spec.tenant()).stream()
                            .map(TenantArchive::getSpec)
                            .noneMatch(other -> other.phase() != TenantArchive.Phase.ERASED
                                    && secretsOf(other).contains(name))) {
                kube.live().find(Secret.class, operatorNamespace, name).stream().forEach(kube.remover()::discard);
            }
        }
    }

    private static List<String> secretsOf(ArchiveSpec spec) {
        return spec.stores()
                .flatMap(store -> Stores.secretKeys(store).keySet().stream())
                .toList();
    }

    private Optional<Instant> step(String name) {
        TenantArchive archive = kube.live().get(TenantArchive.class, name);
        if (archive == null) {
            return Optional.empty();
        }
        Clocks clocks = Clocks.of(kube.now(), new ServerClock(kube.live().client()).now());
        ExpirySchedule.ExpiryStatus status = schedule.of(archive, clocks);
        ErasureGate.Decision decision =
                status.due() ? decide(archive, status, clocks) : ErasureGate.notDue(archive, status, clocks);
        if (!decision.cleared()) {
            stores.forget(name);
        }
        TenantArchive written = kube.writer().change(archive, decision.wanted());
        decision.notices().forEach(notice -> kube.events().record(written, notice));
        decision.actions().forEach(action -> perform(written, action));
        if (!written.getSpec().equals(archive.getSpec())) {
            wakeTenant.accept(archive.tenant());
            return Optional.of(kube.now());
        }
        return status.due()
                ? Optional.of(kube.now().plus(poll(requireNonNull(status.expiry()), clocks)))
                : Optional.ofNullable(status.next())
                        .map(next -> kube.now()
                                .plus(Collections.max(
                                        List.of(Duration.between(clocks.earlier(), next), Duration.ofSeconds(1)))));
    }

    /** The interval grows with the wait, because a long-blocked erasure needs a person. */
    private static Duration poll(Expiry expiry, Clocks clocks) {
        Instant since = Collections.max(List.of(
                Instant.parse(requireNonNull(expiry.erasesAt())), Instant.parse(requireNonNull(expiry.warnedAt()))));
        return Collections.min(List.of(
                BUSY_POLL.plus(Duration.between(since, clocks.earlier()).abs().dividedBy(10)), LONGEST_POLL));
    }

    private ErasureGate.Decision decide(TenantArchive archive, ExpirySchedule.ExpiryStatus status, Clocks clocks) {
        ErasureEvidence evidence;
        try {
            Eraser.Outcome store = stores.outcomeOfAll(archive, subject(archive, null));
            evidence = new ErasureReads(kube).evidence(archive, store, installation.get(), clocks.later());
        } catch (Problem | KubernetesClientException e) {
            return ErasureGate.evidenceUnavailable(
                    archive, status, "resources could not be read: " + Messages.cause(e));
        }
        return new ErasureGate(schedule).decide(evidence, clocks);
    }

    private static String subject(TenantArchive archive, @Nullable String walBefore) {
        return String.join(
                " ",
                archive.uid(),
                Json.write(archive.getSpec().stores().toList()),
                String.valueOf(archive.getSpec().eraseAfter()),
                String.valueOf(walBefore));
    }

    private void perform(TenantArchive archive, ErasureAction action) {
        if (action instanceof ErasureAction.Inspect inspect) {
            if (MetadataKeys.annotation(inspect.archive(), MetadataKeys.INSPECT) == null) {
                kube.writer().annotate(inspect.archive(), MetadataKeys.INSPECT, "erasure");
            }
        } else if (action instanceof ErasureAction.Survey) {
            stores.survey(archive, subject(archive, null));
        } else if (action instanceof ErasureAction.EraseFiles files) {
            stores.erase(archive, subject(archive, null), files.clearance());
        } else if (action instanceof ErasureAction.CreateSnapshotContent register) {
            register(archive, register.snapshot());
        } else if (action instanceof ErasureAction.SetReclaimPolicyDelete change) {
            kube.remover()
                    .allowDataDeletion(
                            change.clearance(),
                            deletePolicyPatch(change.clearance().object()));
        } else if (action instanceof ErasureAction.Delete delete) {
            kube.remover().remove(delete.clearance());
        }
    }

    private void register(TenantArchive archive, Seal.Snapshot snapshot) {
        String name = "erasure-" + Hashes.of(archive.uid()) + Hashes.of(snapshot.handle());
        boolean classExists = snapshot.className() != null
                && kube.live().get(VolumeSnapshotClass.class, snapshot.className()) != null;
        ArchiveSpec spec = archive.getSpec();
        var metadata = new ObjectMetaBuilder()
                .withName(name)
                .withLabels(MetadataKeys.of(spec.tenant()))
                .build();
        String className = classExists ? snapshot.className() : null;
        kube.writer().create(RestoredSnapshots.content(metadata, snapshot, className, spec.namespace(), name));
    }

    private static ObjectNode deletePolicyPatch(ObjectRef object) {
        if (object.type() == PersistentVolume.class) {
            var spec = new PersistentVolumeSpec();
            spec.setPersistentVolumeReclaimPolicy("Delete");
            return MergePatch.of(new PersistentVolume(), volume -> volume.setSpec(spec));
        }
        var spec = new VolumeSnapshotContentSpec();
        spec.setDeletionPolicy("Delete");
        ObjectNode patch = MergePatch.of(new VolumeSnapshotContent(), content -> {
            content.setSpec(spec);
            content.getMetadata()
                    .setFinalizers(
                            Stream.concat(object.finalizers().stream(), Stream.of(ErasureReads.CONTENT_FINALIZER))
                                    .distinct()
                                    .toList());
        });
        MergePatch.annotations(patch).put(ErasureReads.SNAPSHOT_GONE, "yes");
        return patch;
    }

    /** The caches only say whether it is worth asking the API server. */
    private Optional<Instant> expireWal(TenantArchive cached) {
        String name = cached.name();
        ArchiveSpec spec = cached.getSpec();
        if (WalExpiry.clearance(
                        cached,
                        Lineage.of(cached, kube.caches().of(TenantArchive.class, spec.tenant(), spec.namespace())),
                        InventoryReader.read(kube.caches(), spec.namespace()),
                        List.of())
                .isEmpty()) {
            stores.forget(name);
            return Optional.empty();
        }
        TenantArchive archive = kube.live().get(TenantArchive.class, name);
        if (archive == null) {
            return Optional.empty();
        }
        NamespaceInventory inventory = InventoryReader.read(kube.live(), spec.namespace());
        ErasureReads.TenantsWithAccess access = new ErasureReads(kube).tenantsWithAccess(archive);
        FolderClearance clearance = WalExpiry.clearance(
                        archive, Lineage.of(archive, access.archives()), inventory, access.readers())
                .orElse(null);
        if (clearance == null) {
            stores.forget(name);
            return Optional.of(kube.now().plus(LONGEST_POLL));
        }
        String subject = subject(archive, clearance.walBefore());
        Eraser.Outcome outcome = stores.outcome(archive, subject);
        if (outcome != null && outcome.empty()) {
            kube.writer()
                    .change(archive, Archives.withWalExpiredBefore(archive, requireNonNull(clearance.walBefore())));
            return Optional.empty();
        }
        if (stores.erase(archive, subject, clearance) && outcome != null && outcome.stuck()) {
            kube.warn(archive, Reason.WAL_NOT_EXPIRED, outcome.refusal() + "; it is tried again");
        }
        return stores.retryAt(archive, subject);
    }
}
