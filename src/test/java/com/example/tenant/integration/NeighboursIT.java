package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** One tenant's settings get it nothing of another's. */
class NeighboursIT {
    private final Rig rig = Rig.shared();
    private final Sample first = Sample.on(rig);

    @Test
    void aSecretWhoseNameTwoTenantsFillInServesTheOneThatHadItFirst() {
        Sample second = Sample.on(rig);
        String secret = first.name + "-" + second.name;
        String keys =
                "backup: {objectStore: {s3Credentials: {accessKeyId: {name: '%1$s'}, secretAccessKey: {name: '%1$s'}}}}";
        first.operatorSecret(secret, Map.of("ID", "id", "KEY", "key"))
                .withClass(keys, "{tenant}-" + second.name)
                .active();

        // It gives only the names, and the rest of the store comes from its class.
        assertThat(second.with("postgres: {" + keys + "}", first.name + "-{tenant}")
                        .apply()
                        .await("DatabaseReady", "SharedCredentials"))
                .contains(secret, "belongs to another tenant");
        assertThat(second.all(Secret.class))
                .noneMatch(copy -> copy.getMetadata().getName().equals(secret));

        rig.kubectl().run("label", "secret", secret, "-n", "tenant-system", "tenant-id=" + second.name);
        assertThat(second.awaitPhase(TenantStatus.Phase.ACTIVE)
                        .newestArchive()
                        .objectStore()
                        .destinationPath())
                .startsWith("s3://backups/tenants/");
    }

    @Test
    void anotherSpellingOfAnArchivesFolderIsStillThatArchive() {
        String folder = first.active().newestArchive().serverName();
        Sample second = Sample.on(rig)
                .with(
                        "environments: [{name: default, postgres: {restoreFrom: {folder: {serverName: %s, objectStore: {destinationPath: 's3://backups//tenants/%s/default', endpointURL: 'http://127.0.0.1:1', s3Credentials: {accessKeyId: {name: 'backup-{tenant}', key: ID}, secretAccessKey: {name: 'backup-{tenant}', key: KEY}}}}}}}]",
                        folder, first.name);

        second.apply().await("DatabaseReady", "RestoreNotAllowed");
        assertThat(second.cluster()).isNull();
    }
}
