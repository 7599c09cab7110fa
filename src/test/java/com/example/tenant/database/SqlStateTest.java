package com.example.tenant.database;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SqlStateTest {
    private static final SqlState.ExpectedObject FEED = new SqlState.ExpectedObject(SqlState.Kind.SUBSCRIPTION, "feed");

    private static SqlState state(int running, int errors) {
        return SqlState.parse("""
                cnpg_tenant_database_open{name="postgres"} 1
                cnpg_tenant_role_login{name="postgres"} 1
                cnpg_tenant_subscription_running{name="feed"} %d
                cnpg_tenant_subscription_stats_errors{name="feed"} %d
                """.formatted(running, errors)).orElseThrow();
    }

    @Test
    void aSubscriptionHasStalledWithoutAWorkerOrWhileItsErrorsMount() {
        assertThat(state(1, 7).lacks(FEED, state(1, 7))).isFalse();
        assertThat(state(0, 7).lacks(FEED, state(1, 7))).isTrue();
        assertThat(state(1, 9).lacks(FEED, state(1, 7))).isTrue();
    }

    @Test
    void metricsWithoutTheQueriesSayNothing() {
        assertThat(SqlState.parse("cnpg_collector_up{cluster=\"db\"} 1")).isEmpty();
    }
}
