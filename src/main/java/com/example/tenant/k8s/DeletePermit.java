package com.example.tenant.k8s;

/** Permission to delete one object that contains data. */
public interface DeletePermit {
    ObjectRef object();

    /** Whether any change to the object invalidates the permit. */
    boolean onlyIfUnchanged();

    /** Why the object may be deleted, for the log. */
    String ground();
}
