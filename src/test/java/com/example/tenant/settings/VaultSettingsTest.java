package com.example.tenant.settings;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Keep;
import com.example.tenant.api.RetentionRule;
import com.example.tenant.rig.Specs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VaultSettingsTest {
    private static final String KEYS = "s3Credentials: {secretAccessKey: {name: '%s', key: KEY}}";

    private static VaultSettings vault(String path, String secret, String more) {
        return Specs.database(
                        "backup: {retentionPolicy: 30d, keep: {monthly: 84}, objectStore: {destinationPath: 's3://backups/tenants', %s}, vault: {objectStore: {destinationPath: '%s', %s}}}"
                                .formatted(KEYS.formatted("backup-{tenant}"), path, KEYS.formatted(secret)),
                        "environments: [{name: prod}], postgres: {backup: {" + more + "}}")
                .requireBackup()
                .vault();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        s3://backups/tenants        | vault           |                        | is, contains or lies inside
        s3://backups                | vault           |                        | is, contains or lies inside
        s3://backups/tenants/vault/ | vault           |                        | is, contains or lies inside
        s3://Backups//x/../tenants  | vault           |                        | is, contains or lies inside
        s3://vault                  | backup-{tenant} |                        | the first store's keys
        s3://vault                  | backup-acme     |                        | the first store's keys
        s3://vault                  | vault           | method: volumeSnapshot | needs backup.method plugin
        s3://vault                  | vault           | inspection: "Off"      | inspection is Off
        """)
    void whatCannotBeAVaultIsRefused(String path, String secret, String more, String cause) {
        VaultSettings vault = vault(path, secret, requireNonNullElse(more, ""));
        assertThat(vault.refusal()).contains(cause);
        assertThat(vault.store()).isNull();
    }

    @Test
    void itHasTheEnvironmentsPathAndTheFirstStoresRuleByDefault() {
        VaultSettings vault = vault("s3://backups/tenants-vault/", "vault", "vault: {retentionPolicy: 7d}");
        assertThat(vault.store().destinationPath()).isEqualTo("s3://backups/tenants-vault/acme/prod");
        assertThat(vault.retention()).isEqualTo(new RetentionRule("7d", new Keep(null, null, 84, null)));
    }
}
