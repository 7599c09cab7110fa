package com.example.tenant.standin;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.rig.Unchecked;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/** A stand-in Cluster's major version. One that cannot be upgraded stays down until its image is taken back. */
final class MajorUpgrade {
    private final Life life;
    private String dataImage;
    private Pod failed;

    MajorUpgrade(Life life) {
        this.life = life;
    }

    String image() {
        return requireNonNullElse(life.cluster.getSpec().getImageName(), "ghcr.io/cloudnative-pg/postgresql:17");
    }

    private static int majorOf(String image) {
        return Pattern.compile(":(\\d+)[^/:]*$")
                .matcher(image)
                .results()
                .mapToInt(tag -> Integer.parseInt(tag.group(1)))
                .findFirst()
                .orElse(17);
    }

    Map<String, Object> dataImageInfo() {
        dataImage = requireNonNullElse(dataImage, image());
        return Map.of("image", dataImage, "majorVersion", majorOf(dataImage));
    }

    /** Without the data's version in its status, CNPG takes it to be the image's. */
    void resume() {
        if (!Json.tree(life.cluster.getStatus()).has("pgDataImageInfo")) {
            dataImage = null;
        }
    }

    /** Returns whether the instances may run. */
    boolean run(Instances instances) {
        if (dataImage == null || majorOf(image()) <= majorOf(dataImage)) {
            if (failed != null) {
                life.cnpg.client.resource(failed).withGracePeriod(0).delete();
                failed = null;
            }
            return true;
        }
        instances.stopAll();
        life.report("Upgrading Postgres major version");
        if (failed != null) {
            return false;
        }
        boolean linked = life.has(Fault.UPGRADE_KILLED);
        if (linked) {
            Path control = life.postgres.primary.data.resolve("global/pg_control");
            Unchecked.get(() -> Files.move(control, control.resolveSibling("pg_control.old")));
        }
        if (linked || (life.postgres != null && !life.postgres.upgrade())) {
            failed = life.cnpg
                    .client
                    .resource(life.pod(
                            life.instance(life.primary) + "-major-upgrade", Map.of(Metadata.JOB_ROLE, "major-upgrade")))
                    .create();
            life.cnpg.patchStatus(
                    failed,
                    Life.endedWith(
                            "Failed",
                            Json.write(Map.of(
                                    "logger",
                                    "pg_upgrade",
                                    "msg",
                                    "Your installation contains one of the reg* data types in user tables."))));
            return false;
        }
        dataImage = image();
        life.timeline = 1;
        return true;
    }
}
