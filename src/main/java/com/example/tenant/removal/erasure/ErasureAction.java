package com.example.tenant.removal.erasure;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;

/** One step that the erasure gate asks for. */
public sealed interface ErasureAction {

    record Inspect(TenantArchive archive) implements ErasureAction {}

    /** Counts what the folder holds. */
    record Survey() implements ErasureAction {}

    record EraseFiles(FolderClearance clearance) implements ErasureAction {}

    /** Makes a content for a snapshot that has none here, since only through one can the driver be asked to delete it. */
    record Register(Seal.Snapshot snapshot) implements ErasureAction {}

    /** Sets a content or a volume so that its data goes with it. Kubernetes then deletes a volume by itself. */
    record Abandon(ObjectClearance clearance) implements ErasureAction {}

    record Delete(ObjectClearance clearance) implements ErasureAction {}
}
