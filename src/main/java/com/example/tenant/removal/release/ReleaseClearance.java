package com.example.tenant.removal.release;

import com.example.tenant.api.RetainedVolume;
import com.example.tenant.k8s.DeletePermit;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.util.Json;

/** Permission to destroy one thing that was retained with an archive. Only this package can make one. */
public final class ReleaseClearance implements DeletePermit {
    private final ObjectRef object;
    private final RetainedVolume.Ground ground;

    ReleaseClearance(ObjectRef object, RetainedVolume.Ground ground) {
        this.object = object;
        this.ground = ground;
    }

    @Override
    public ObjectRef object() {
        return object;
    }

    /** An undelete may have bound the volume since it was seen. */
    @Override
    public boolean onlyIfUnchanged() {
        return true;
    }

    @Override
    public String ground() {
        return "it is released for the reason " + Json.word(ground);
    }
}
