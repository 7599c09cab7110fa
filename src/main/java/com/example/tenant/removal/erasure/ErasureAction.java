package com.example.tenant.removal.erasure;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;

/** One step that the erasure gate asks for. */
public sealed interface ErasureAction {

    record Inspect(TenantArchive archive) implements ErasureAction {}

    /** Lists the folder at each location, and counts its files. */
    record Survey() implements ErasureAction {}

    record EraseFiles(FolderClearance clearance) implements ErasureAction {}

    /** Creates a VolumeSnapshotContent for a snapshot that has none: the driver deletes snapshots only through one. */
    record CreateSnapshotContent(Seal.Snapshot snapshot) implements ErasureAction {}

    /** Sets a snapshot content's or volume's policy to Delete. Kubernetes then destroys a volume by itself. */
    record SetReclaimPolicyDelete(ObjectClearance clearance) implements ErasureAction {}

    record Delete(ObjectClearance clearance) implements ErasureAction {}
}
