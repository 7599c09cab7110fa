package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Sample;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Who can log in. */
public interface RoleScenarios extends Scenario {
    @Test
    default void anOwnerThatWasLockedOutGetsItsLoginBack() {
        Sample tenant = withRow(sample());
        tenant.with("postgres: {roles: [{name: app, login: false}]}").apply();
        Eventually.holds(
                () -> assertThatThrownBy(() -> tenant.connect("default").close())
                        .hasMessageContaining("not permitted to log in"));

        assertThat(tenant.with("postgres: {roles: null}").active().sql(ROWS)).containsExactly("1");
    }

    @Test
    default void aCloneRunsNoScheduledJobsAndLocksTheRolesThatOnlyItsSourceDeclared() {
        String prod = "{name: default, postgres: {roles: [{name: billing, login: true}]}}";
        Sample tenant = withRow(sample().with("environments: [%s]", prod));
        Map<String, String> secret = tenant.secret("default", "db-role-billing");

        tenant.with("environments: [%s, {name: staging, postgres: {restoreFrom: {environment: default}}}]", prod)
                .active();

        assertThat(tenant.sql("staging", ROWS)).containsExactly("1");
        secret.replaceAll((key, value) -> value.replace(tenant.namespace(), tenant.namespace("staging")));
        assertThatThrownBy(() -> tenant.connectWith(secret).close()).hasMessageContaining("billing");
        assertThat(tenant.sql("staging", "select rolcanlogin from pg_roles where rolname = 'billing'"))
                .containsExactly("f");
        assertThat(tenant.sql("staging", "show cron.launch_active_jobs")).containsExactly("off");
        assertThat(tenant.cluster().getSpec().getPostgresql().getParameters())
                .doesNotContainKey("cron.launch_active_jobs");
    }
}
