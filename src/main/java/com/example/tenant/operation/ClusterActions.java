package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;

import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.InstanceStatus;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Shell;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.batch.v1.Job;

/** Carries out the actions that change the Cluster, its pods and its pooler. */
@Shell
record ClusterActions(Kube kube, OperationObjects objects) {

    void pause() {
        patch(SwitchPlans.pause(kube.now()));
    }

    /** CloudNativePG validates this write, and so the whole Cluster as it is after the switch. */
    void resume() {
        ObjectNode patch = Json.object();
        MergePatch.annotations(patch)
                .putNull(Cnpg.RECONCILIATION)
                .putNull(MetadataKeys.PAUSED_AT)
                .putNull(Cnpg.VALIDATION);
        patch.putObject("spec").put("smartShutdownTimeout", objects.plan().smartShutdownTimeout());
        patch(patch);
    }

    /** CloudNativePG would refuse smaller or fewer volumes and an earlier version, since it expects the old volumes. */
    void change(String mergePatch) {
        ObjectNode patch =
                Json.merge(Json.read(mergePatch, ObjectNode.class), MergePatch.annotation(Cnpg.VALIDATION, "disabled"));
        patch.withObjectProperty("spec").remove("smartShutdownTimeout");
        patch(patch);
    }

    /** CloudNativePG then takes the data for the image's version. */
    void resetDataVersion() {
        ObjectNode patch = Json.object();
        patch.putObject("status").putNull(InstanceStatus.DATA_IMAGE);
        kube.writer().patchStatus(objects.requireCluster(), patch);
    }

    void letClientsIn() {
        patch(Json.read(requireNonNull(objects.plan().reopen()), ObjectNode.class));
    }

    /** A Job goes first, or it would replace its pod. */
    void deletePods() {
        if (objects.pods().stream().anyMatch(pod -> !pod.isMarkedForDeletion())) {
            new ClusterObjects(kube.live(), objects.requireCluster())
                    .list(Job.class, Cnpg.JOB_ROLE)
                    .forEach(kube.remover()::discard);
            objects.pods().stream().filter(pod -> !pod.isMarkedForDeletion()).forEach(kube.remover()::discard);
        }
    }

    void setPoolerPaused(boolean paused) {
        ObjectNode patch = Json.object();
        patch.putObject("spec").putObject("pgbouncer").put("paused", paused);
        objects.pooler().ifPresent(pooler -> kube.writer().patch(pooler, patch));
    }

    void stopCopy() {
        objects.copy().ifPresent(copy -> kube.writer().annotate(copy, Cnpg.HIBERNATION, "on"));
    }

    private void patch(ObjectNode patch) {
        kube.writer().patch(objects.requireCluster(), patch);
    }
}
