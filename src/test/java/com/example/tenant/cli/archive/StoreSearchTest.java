package com.example.tenant.cli.archive;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.LocalStore;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreSearchTest {

    @ParameterizedTest
    @CsvSource({
        "shared, , /",
        "shared, acme, acme/",
        "backup-{tenant}, , my-co-pre-prod/",
        "backup-{tenant}, acme, ''",
        "backup-{tenant}-{environment}, , my/co-pre-prod my-co/pre-prod my-co-pre/prod",
        "backup-{tenant}-{environment}, my-co, my-co/pre-prod",
        "backup-{environment}, , /my-co-pre-prod"
    })
    void theSecretsAtHandSayWhereToLook(String template, String only, String places) {
        var search = new StoreSearch(
                LocalStore.config(
                        "{destinationPath: 's3://b', endpointCA: {name: ca, key: k}, s3Credentials: {accessKeyId: {name: '%s', key: k}}}",
                        template),
                List.of(),
                Map.of("backup-my-co-pre-prod", new Secret(), "ca", new Secret()),
                null);
        assertThat(search.scopes(only).stream()
                        .flatMap(List::stream)
                        .map(place -> place.tenant() + "/" + place.environment())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(places);
    }
}
