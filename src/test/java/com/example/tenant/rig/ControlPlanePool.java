package com.example.tenant.rig;

import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.regex.Pattern;

/** Control planes with the project and CNPG's CRDs installed. One test uses each at a time, and finds it empty. */
final class ControlPlanePool {
    /** What the control plane writes for itself. */
    private static final Pattern ITS_OWN = Pattern.compile(
            "/registry/(masterleases|ranges|flowschemas|prioritylevelconfigurations|[^/]+/kube-system)/.*");

    /** The API server takes these in with a delay, so a test that adds one leaves a control plane that is not used again. */
    private static final Pattern CONFIGURATION =
            Pattern.compile("/registry/[^/]*(apiextensions|apiregistration|admission|webhook).*");

    private static final Deque<ControlPlane> IDLE = new ConcurrentLinkedDeque<>();
    private static final Map<ControlPlane, Map<String, String>> AS_INSTALLED = new ConcurrentHashMap<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> IDLE.forEach(ControlPlane::close)));
    }

    private ControlPlanePool() {}

    static ControlPlane take() {
        ControlPlane plane = IDLE.pollFirst();
        if (plane != null) {
            // A request of the last test may have arrived after that ended.
            addedTo(plane).forEach(plane::drop);
            return plane;
        }
        plane = new ControlPlane();
        plane.kubectl().installWithoutDeployment();
        plane.installExternalCrds(file -> true);
        plane.startControllers();
        AS_INSTALLED.put(plane, objectsOf(plane));
        return plane;
    }

    static void giveBack(ControlPlane plane) {
        List<String> added = addedTo(plane);
        if (objectsOf(plane).entrySet().containsAll(AS_INSTALLED.get(plane).entrySet())
                && added.stream().noneMatch(CONFIGURATION.asMatchPredicate())) {
            added.forEach(plane::drop);
            IDLE.addFirst(plane);
        } else {
            AS_INSTALLED.remove(plane);
            plane.close();
        }
    }

    private static List<String> addedTo(ControlPlane plane) {
        return objectsOf(plane).keySet().stream()
                .filter(key -> !AS_INSTALLED.get(plane).containsKey(key))
                .toList();
    }

    private static Map<String, String> objectsOf(ControlPlane plane) {
        Map<String, String> objects = new HashMap<>(plane.revisions());
        objects.keySet().removeIf(ITS_OWN.asMatchPredicate());
        return objects;
    }
}
