package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.database.ReplicationSlot;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Sample;
import org.junit.jupiter.api.Test;

/** Subscriptions that start late, and slots that outlive their use. */
public interface ReplicationScenarios extends Scenario {
    String PUBLISHER =
            "{name: default, postgres: {publications: [{name: feed, dbname: app, target: {allTables: true}}]}}";
    String SUBSCRIBER =
            "{name: mirror, postgres: {hibernated: %s, subscriptions: [{name: feed, dbname: app, publicationName: feed, source: {environment: default}}]}}";
    String SLOTS = "select slot_name from pg_replication_slots where slot_type = 'logical'";

    private static Sample subscribing(Sample tenant, boolean hibernated) {
        return tenant.with("environments: [" + PUBLISHER + ", " + SUBSCRIBER + "]", hibernated)
                .active();
    }

    private static String cap(Sample tenant) {
        return tenant.cluster().getSpec().getPostgresql().getParameters().get("max_slot_wal_keep_size");
    }

    @Test
    default void aSubscriptionStartsOnceItsTablesExist() {
        Sample tenant = subscribing(sample(), false);
        tenant.sql("mirror", CREATE);
        withRow(tenant);
        Eventually.holds(() -> assertThat(tenant.sql("mirror", ROWS)).containsExactly("1"));
        tenant.await("ReplicationActive", "AsDesired");
    }

    @Test
    default void anIdleSlotIsCappedAndReportedAndGoesWithItsSubscriber() {
        Sample tenant = sample().with("environments: [%s, {name: mirror}]", PUBLISHER);
        withRow(tenant).sql("mirror", CREATE);
        subscribing(tenant, false);
        Eventually.holds(() -> assertThat(tenant.sql("mirror", ROWS)).containsExactly("1"));
        String started = tenant.sql("select pg_postmaster_start_time()").get(0);

        assertThat(subscribing(tenant, true).await("ReplicationActive", "SlotIdle"))
                .contains("feed", "mirror", "256MB");
        assertThat(cap(tenant)).isEqualTo("256MB");
        subscribing(tenant, false).sql("insert into rows values (2)");
        Eventually.holds(() -> assertThat(tenant.sql("mirror", ROWS)).containsExactly("1", "2"));
        Eventually.holds(() -> assertThat(cap(tenant)).isNull());

        tenant.with("environments: [%s]", PUBLISHER).apply().awaitNamespaceGone("mirror");
        Eventually.holds(() -> assertThat(tenant.sql(SLOTS)).isEmpty());
        tenant.await("ReplicationActive", "AsDesired");
        assertThat(tenant.sql("select pg_postmaster_start_time()")).containsExactly(started);
    }

    @Test
    default void aRenamedSubscriberGetsTheSlotsNameOnceTheOldOneHasGone() {
        Sample tenant = subscribing(sample(), false);
        tenant.sql("mirror", CREATE);
        withRow(tenant).await("ReplicationActive", "AsDesired");
        Eventually.holds(() -> assertThat(tenant.sql("mirror", ROWS)).containsExactly("1"));
        Eventually.holds(
                () -> assertThat(ReplicationSlot.recordedOn(tenant.cluster())).hasSize(1));
        tenant.with(
                        "environments: [%s, %s]",
                        PUBLISHER, SUBSCRIBER.formatted(false).replace("mirror", "renamed"))
                .apply()
                .sql("renamed", CREATE);
        tenant.awaitNamespaceGone("mirror");
        Eventually.holds(() -> assertThat(tenant.sql("renamed", ROWS)).containsExactly("1"));
    }
}
