package com.example.tenant.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Kubectl;

/** Counts the operator's requests on the API server's side, with flow schemas that only sort them. */
record RequestCounter(Kubectl kubectl) {
    /** {@code idle} is what an operator at rest may send: watches and its lease. */
    record Counts(long idle, long reads, long writes) {
        long busy() {
            return reads + writes;
        }

        long all() {
            return idle + busy();
        }
    }

    void install() {
        schema("leases", 1, "'*'", "leases");
        schema("watches", 2, "watch", "'*'");
        schema("reads", 3, "get, list", "'*'");
        schema("writes", 4, "'*'", "'*'");
    }

    /** The priority level is the one that service accounts have anyway. */
    private void schema(String name, int order, String verbs, String resources) {
        kubectl.apply("""
            apiVersion: flowcontrol.apiserver.k8s.io/v1
            kind: FlowSchema
            metadata: {name: operator-%s}
            spec:
              matchingPrecedence: 200%d
              priorityLevelConfiguration: {name: workload-low}
              rules:
                - subjects: [{kind: ServiceAccount, serviceAccount: {name: tenant-operator, namespace: tenant-system}}]
                  resourceRules: [{verbs: [%s], apiGroups: ['*'], resources: [%s], clusterScope: true, namespaces: ['*']}]
            """.formatted(name, order, verbs, resources));
    }

    Counts now() {
        String metrics = kubectl.run("get", "--raw", "/metrics");
        return new Counts(
                count(metrics, "leases") + count(metrics, "watches"),
                count(metrics, "reads"),
                count(metrics, "writes"));
    }

    Counts since(Counts before) {
        Counts now = now();
        assertThat(now.idle())
                .as("the lease's renewals, which show that requests are counted")
                .isGreaterThan(before.idle());
        return new Counts(now.idle() - before.idle(), now.reads() - before.reads(), now.writes() - before.writes());
    }

    private static long count(String metrics, String schema) {
        return metrics.lines()
                .filter(line -> line.startsWith(
                        "apiserver_flowcontrol_dispatched_requests_total{flow_schema=\"operator-" + schema))
                .mapToLong(line -> Math.round(Double.parseDouble(line.substring(line.lastIndexOf(' ')))))
                .sum();
    }
}
