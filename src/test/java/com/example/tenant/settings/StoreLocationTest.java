package com.example.tenant.settings;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreLocationTest {
    private static final StoreLocation VICTIM = StoreLocation.of("s3://backups/tenants/victim/prod", "https://s3.test");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3://backups//tenants/victim/prod",
                "s3://backups/tenants/victim/prod/",
                "s3://backups/tenants/victim/prod?x"
            })
    void whatBarmanReadsAsOnePathIsOneLocation(String path) {
        assertThat(StoreLocation.of(path, "https://s3.test:443/")).isEqualTo(VICTIM);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3://backups/tenants//victim/prod",
                "s3://Backups/tenants/victim/./prod",
                "s3://backups/tenants/acme/../victim/prod",
                "s3://backups/tenants/acme/%2e%2e%2Fvictim/prod",
                "gs://backups/tenants/victim/prod",
                "https://console.cloud.google.com/storage/browser/backups/tenants/victim/prod"
            })
    void whatAStoreCouldTakeForItIsNeitherEqualNorApart(String path) {
        StoreLocation other = StoreLocation.of(path, "https://s3.test");

        assertThat(other).isNotEqualTo(VICTIM).matches(VICTIM::mayBeSameAs);
        assertThat(other.child("db")).matches(VICTIM::overlaps);
    }

    @Test
    void aNameThatOnlyBeginsTheSameIsApart() {
        assertThat(VICTIM.overlaps(StoreLocation.of("s3://backups/tenants/victim/prod-2", null)))
                .isFalse();
    }
}
