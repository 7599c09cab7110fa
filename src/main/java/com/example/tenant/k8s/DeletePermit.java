package com.example.tenant.k8s;

/** Permission to delete one object that holds data. */
public interface DeletePermit {
    ObjectRef object();

    /** Whether it is void as soon as anything about the object changes. */
    boolean onlyIfUnchanged();

    /** Why the object may go, for the log. */
    String ground();
}
