package com.example.tenant.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.LimitsSpec;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VolumeGrowthTest {
    @ParameterizedTest
    @CsvSource({"1Gi, 1Ti, 1536Mi", "5Gi, 1Ti, 8Gi", "10Gi, 12Gi, 12Gi", "10Gi, 10Gi,", "10Gi, 1Gi,"})
    void aVolumeGrowsByHalfWithinItsLimit(Quantity size, Quantity limit, String next) {
        assertThat(VolumeGrowth.next(size, VolumeGrowth.bound(size, limit, 1, List.of(), List.of()))
                        .map(Quantity::toString)
                        .orElse(null))
                .isEqualTo(next);
    }

    @Test
    void theQuotaIsSharedAmongTheClaimsAndALimitRangeCapsEach() {
        var quota = Json.as(
                Sample.yaml("{spec: {hard: {requests.storage: 24Gi}}, status: {used: {requests.storage: 20Gi}}}"),
                ResourceQuota.class);
        var range = Json.as(Sample.yaml("{type: PersistentVolumeClaim, max: {storage: 11Gi}}"), LimitsSpec.Limit.class);
        var size = new Quantity("10Gi");

        assertThat(VolumeGrowth.bound(size, new Quantity("1Ti"), 2, List.of(), List.of(quota)))
                .isEqualTo(new VolumeGrowth.Bound(12L << 30, "the quota"));
        assertThat(VolumeGrowth.bound(size, new Quantity("1Ti"), 2, List.of(range), List.of(quota)))
                .isEqualTo(new VolumeGrowth.Bound(11L << 30, "the LimitRange"));
    }

    @Test
    void metricsGiveTheSizesAndTheIdleSlots() {
        assertThat(VolumeUsage.parse("""
            # TYPE cnpg_pg_database_size_bytes gauge
            cnpg_pg_database_size_bytes{datname="app"} 7.5e+06
            cnpg_pg_database_size_bytes{datname="a} 9"} 500000
            cnpg_collector_pg_wal{value="max"} 64
            cnpg_collector_pg_wal{value="size"} 3.2e+07
            cnpg_collector_pg_wal{value="volume_size"} NaN
            cnpg_pg_replication_slots_active{slot_name="busy"} 1
            cnpg_pg_replication_slots_active{slot_name="idle"} 0
            """)).isEqualTo(new VolumeUsage(8_000_000, 32_000_000, List.of("idle")));
        assertThatThrownBy(() -> VolumeUsage.parse("<html>")).hasMessageContaining("default queries");
    }
}
