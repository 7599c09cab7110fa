package com.example.tenant.cli.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Json;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RedirectTest {
    private static final StoreConfig INSIDE =
            store("{destinationPath: 's3://a', endpointURL: 'http://s3.storage.svc'}");
    private static final StoreConfig CLOUD = store("{destinationPath: 's3://b'}");

    private static StoreConfig store(String yaml) {
        return Json.as(Sample.yaml(yaml), StoreConfig.class);
    }

    @Test
    void onlyTheClassesEndpointIsRedirected() {
        Redirect redirect = Redirect.of("--endpoint", "http://localhost:1", Stream.of(INSIDE, null, INSIDE));

        assertThat(redirect.apply(INSIDE).endpointURL()).isEqualTo("http://localhost:1");
        assertThat(redirect.apply(CLOUD)).isEqualTo(CLOUD);
    }

    @Test
    void anOptionThatCouldMeanSeveralEndpointsOrNoneIsRefused() {
        assertThatThrownBy(() -> Redirect.of("--endpoint", "http://localhost:1", Stream.of(INSIDE, CLOUD)))
                .hasMessageContaining("the classes have 2");
        assertThatThrownBy(() -> Redirect.of("--endpoint", "http://localhost:1", Stream.empty()))
                .hasMessageContaining("the classes have 0");
    }
}
