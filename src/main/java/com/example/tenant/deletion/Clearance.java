package com.example.tenant.deletion;

import com.example.tenant.model.Ref;

/** Permission to delete one object that holds data. Only this package can give it. */
public final class Clearance {
    private final Ref object;
    private final boolean onlyIfUnchanged;

    private Clearance(Ref object, boolean onlyIfUnchanged) {
        this.object = object;
        this.onlyIfUnchanged = onlyIfUnchanged;
    }

    static Clearance of(Ref object) {
        return new Clearance(object, false);
    }

    /** Void as soon as anything about the object changes, such as its primary. */
    static Clearance whileUnchanged(Ref object) {
        return new Clearance(object, true);
    }

    public Ref object() {
        return object;
    }

    public boolean onlyIfUnchanged() {
        return onlyIfUnchanged;
    }

    @Override
    public String toString() {
        return object.toString();
    }
}
