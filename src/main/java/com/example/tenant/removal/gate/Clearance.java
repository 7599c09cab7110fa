package com.example.tenant.removal.gate;

import com.example.tenant.k8s.DeletePermit;
import com.example.tenant.k8s.ObjectRef;
import io.cnpg.postgresql.v1.Cluster;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Permission to delete one object that contains data, and the rule that gave it. Only this package can make one. */
public final class Clearance implements DeletePermit {
    /** Every reason for which the operator deletes something that contains data. */
    public enum Rule {
        SEALED("the removal is past its point of no return, and a seal names it or its Cluster"),
        WAIVED("a person waived its backup by UID"),
        OWNER_WAIVED("a person waived its Cluster's backup"),
        EPHEMERAL("its environment is ephemeral"),
        DATABASE_GONE("the removal is past its point of no return, and the databases have passed the gate and gone"),
        UNFINISHED_BACKUP("it is a Backup that never completed"),
        EXPIRED_BACKUP("it has expired, a newer backup is kept, and no seal names it"),
        DRILL_SCRATCH("it contains only a restored copy"),
        SWITCHED("its Cluster goes on with other volumes, and its own is retained for an archive"),
        NO_VOLUME("its Cluster goes on with other volumes, and it has none"),
        DATABASE_COPY("a DatabaseCopy made it, and its rows came from backups"),
        LENT_CLAIM("a restore made it, and its volume is retained for an archive"),
        BORROWED_SNAPSHOT("a restore made it, and its deletion policy keeps the snapshot's data");

        private final String ground;

        Rule(String ground) {
            this.ground = ground;
        }
    }

    private final ObjectRef object;
    private final Rule rule;

    Clearance(ObjectRef object, Rule rule) {
        this.object = object;
        this.rule = rule;
    }

    @Override
    public ObjectRef object() {
        return object;
    }

    public Rule rule() {
        return rule;
    }

    /** Since it was read, a Cluster may have changed its primary, and a Backup may have completed. */
    @Override
    public boolean onlyIfUnchanged() {
        return object.type() == Cluster.class
                || rule == Rule.UNFINISHED_BACKUP
                || rule == Rule.LENT_CLAIM
                || rule == Rule.NO_VOLUME;
    }

    @Override
    public String ground() {
        return rule.ground;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Clearance that && object.equals(that.object) && rule == that.rule;
    }

    @Override
    public int hashCode() {
        return Objects.hash(object, rule);
    }

    @Override
    public String toString() {
        return object.toString();
    }
}
