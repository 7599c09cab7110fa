package com.example.tenant.archive;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.Verification;
import com.example.tenant.util.Optionals;
import java.util.List;
import java.util.Optional;

/** Reads an archive's verification from its status, and ignores one that was made for another seal. */
public final class ArchiveVerification {
    private ArchiveVerification() {}

    public static String subject(TenantArchive archive) {
        Seal seal = archive.seal();
        return archive.uid() + "/" + (seal == null ? "" : seal.sealedAt());
    }

    public static Optional<Verification> of(TenantArchive archive) {
        return Optional.ofNullable(Archives.state(archive).verification())
                .filter(found -> found.subject().equals(subject(archive)));
    }

    /** The retained database volumes that wait for a verification of the archive. */
    public static List<RetainedVolume> volumesAwaitingVerification(ArchiveSpec archive) {
        return archive.phase() != TenantArchive.Phase.SEALED || archive.erasingOrErased()
                ? List.of()
                : archive.retainedVolumes().stream()
                        .filter(volume -> volume.use() == RetainedVolume.Use.DATABASE
                                && volume.state() == RetainedVolume.State.RETAINED
                                && !Optionals.isTrue(volume.waived()))
                        .toList();
    }
}
