package com.example.tenant.removal.erasure;

import com.example.tenant.k8s.DeletePermit;
import com.example.tenant.k8s.ObjectRef;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;

/** Permission to destroy one snapshot or volume of an archive that is being erased. Only this package can make one. */
public final class ObjectClearance implements DeletePermit {
    private final ObjectRef object;

    ObjectClearance(ObjectRef object) {
        this.object = object;
    }

    @Override
    public ObjectRef object() {
        return object;
    }

    /** If someone has set a content back to Retain, deleting it would leave the snapshot's data behind. */
    @Override
    public boolean onlyIfUnchanged() {
        return object.type() == VolumeSnapshotContent.class;
    }

    @Override
    public String ground() {
        return "its archive is being erased, and spec.erasure lists it";
    }
}
