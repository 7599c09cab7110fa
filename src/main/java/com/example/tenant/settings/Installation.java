package com.example.tenant.settings;

import com.example.tenant.naming.Names;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Quantities;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.api.model.Quantity;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** The settings of one installation, from its environment variables. docs/reference/settings.md lists them. */
public record Installation(
        String namespace,
        String httpHost,
        int httpPort,
        boolean leaderElection,
        boolean nodePools,
        Set<String> allowedRoles,
        Network network,
        Capacity capacity,
        int concurrentRemovals,
        int concurrentDrills,
        GateTimeouts timeouts,
        InspectionTiming inspectionTiming,
        Duration erasureWarning,
        Duration volumeCheckInterval,
        Workers workers) {

    /**
     * The worker pods that copy archives.
     *
     * @param count how many run while any archive has something to copy
     * @param interval how often each live archive's store is listed for new WAL
     * @param gatewayUrl where restores reach the workers' gateway
     */
    public record Workers(int count, Duration interval, int gatewayPort, String gatewayUrl) {}

    public record Pods(String namespace, Map<String, String> labels) {}

    @RecordBuilder
    public record Network(
            String operatorNamespace,
            List<Pods> cnpg,
            String dnsNamespace,
            List<String> dnsCidrs,
            List<String> ingressNamespaces,
            List<String> monitoringNamespaces,
            List<Integer> apiServerPorts)
            implements InstallationNetworkBuilder.With {
        public Network withCnpg(Pods found) {
            boolean covered = cnpg.stream()
                    .anyMatch(known -> known.namespace().equals(found.namespace())
                            && found.labels()
                                    .entrySet()
                                    .containsAll(known.labels().entrySet()));
            return covered
                    ? this
                    : withCnpg(Stream.concat(cnpg.stream(), Stream.of(found)).toList());
        }
    }

    public enum Enforcement {
        ENFORCE,
        WARN,
        OFF
    }

    /** Where the ceiling has an amount for a resource, it is used instead of the nodes' allocatable. */
    public record Capacity(Enforcement mode, BigDecimal overcommit, Map<String, Quantity> ceiling) {}

    /**
     * How long the gate waits.
     *
     * @param queue for a Backup to start
     * @param backup the minimum wait for a running Backup to end
     * @param restart for instances to restart, and for deleted objects to disappear
     * @param retry after the first failed backup
     */
    public record GateTimeouts(Duration queue, Duration backup, Duration restart, Duration retry) {
        /** The delay before an unreadable store is tried again. */
        public Duration storeRetry() {
            return retry.multipliedBy(3);
        }
    }

    /**
     * The timing of store inspections.
     *
     * @param walGrace how long a segment may arrive after later ones before it is treated as lost
     * @param timeout for connecting to a store, and for each read from it
     */
    public record InspectionTiming(Duration interval, Duration walGrace, Duration timeout) {}

    public static Installation from(Map<String, String> variables) {
        var env = new Variables(variables);
        Set<String> roles = new TreeSet<>(List.of("admin", "edit", "view"));
        roles.addAll(env.get("ALLOWED_CLUSTER_ROLES", "", Installation::commaSeparated));
        Map<String, Quantity> ceiling = new TreeMap<>();
        for (String resource : List.of("cpu", "memory")) {
            Quantity amount = env.get(
                    "CAPACITY_" + resource.toUpperCase(Locale.ROOT),
                    "0",
                    text -> new Quantity(
                            Quantity.getAmountInBytes(new Quantity(text)).toPlainString()));
            if (Quantities.value(amount).signum() > 0) {
                ceiling.put(resource, amount);
            }
        }
        String namespace = env.get("OPERATOR_NAMESPACE", "tenant-system", String::strip);
        return new Installation(
                namespace,
                env.get("HTTP_HOST", "0.0.0.0", String::strip),
                env.get("HTTP_PORT", "8080", Installation::port),
                env.get("LEADER_ELECTION", "false", Installation::flag),
                env.get("NODE_POOLS", "false", Installation::flag),
                roles,
                new Network(
                        namespace,
                        List.of(new Pods(
                                env.get("CNPG_NAMESPACE", "cnpg-system", String::strip),
                                Map.of("app.kubernetes.io/name", "cloudnative-pg"))),
                        env.get("DNS_NAMESPACE", "kube-system", String::strip),
                        env.get("DNS_CIDRS", "", Installation::commaSeparated),
                        env.get("INGRESS_NAMESPACES", "", Installation::commaSeparated),
                        env.get("MONITORING_NAMESPACES", "", Installation::commaSeparated),
                        env.get(
                                "API_SERVER_PORTS",
                                "443,6443",
                                text -> commaSeparated(text).stream()
                                        .map(Installation::positive)
                                        .toList())),
                new Capacity(
                        env.get("CAPACITY_MODE", "Enforce", text -> Enforcement.valueOf(text.toUpperCase(Locale.ROOT))),
                        env.get("CAPACITY_OVERCOMMIT", "1", Installation::positiveFactor),
                        ceiling),
                env.get("CONCURRENT_REMOVALS", "10", Installation::positive),
                env.get("CONCURRENT_DRILLS", "2", Installation::positive),
                new GateTimeouts(
                        env.get("BACKUP_START_TIMEOUT", "2m", Times::duration),
                        env.get("BACKUP_TIMEOUT", "30m", Times::duration),
                        env.get("RESTART_TIMEOUT", "10m", Times::duration),
                        env.get("BACKUP_RETRY", "10s", Times::duration)),
                new InspectionTiming(
                        env.get("INSPECTION_INTERVAL", "6h", Installation::positiveDuration),
                        env.get("WAL_GRACE", "5m", Times::duration),
                        env.get("STORE_TIMEOUT", "15s", Installation::positiveDuration)),
                env.get("ERASURE_WARNING", "72h", Installation::positiveDuration),
                env.get("VOLUME_CHECK_INTERVAL", "1m", Installation::positiveDuration),
                new Workers(
                        env.get("VAULT_WORKERS", "2", Installation::positive),
                        env.get("VAULT_INTERVAL", "150s", Installation::positiveDuration),
                        env.get("VAULT_PORT", "9000", Installation::port),
                        env.get(
                                "VAULT_URL",
                                "http://" + Names.VAULT_WORKERS + "." + namespace + ".svc:9000",
                                String::strip)));
    }

    private static List<String> commaSeparated(String text) {
        return Stream.of(text.split(",", -1))
                .map(String::strip)
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private static int port(String text) {
        return new InetSocketAddress(Integer.parseInt(text)).getPort();
    }

    private static int positive(String text) {
        int number = Integer.parseInt(text);
        if (number < 1) {
            throw new IllegalArgumentException("write 1 or more");
        }
        return number;
    }

    private static BigDecimal positiveFactor(String text) {
        var factor = new BigDecimal(text);
        if (factor.signum() <= 0) {
            throw new IllegalArgumentException("write a number above 0");
        }
        return factor;
    }

    private static Duration positiveDuration(String text) {
        Duration time = Times.duration(text);
        if (time.isZero()) {
            throw new IllegalArgumentException("write 1s or more");
        }
        return time;
    }

    private static boolean flag(String text) {
        if (!text.matches("true|false")) {
            throw new IllegalArgumentException("write true or false");
        }
        return text.equals("true");
    }

    private record Variables(Map<String, String> values) {
        <T> T get(String name, String fallback, Function<String, T> parser) {
            String text = values.getOrDefault(name, "").strip();
            try {
                return parser.apply(text.isEmpty() ? fallback : text);
            } catch (IllegalArgumentException | ArithmeticException e) {
                throw new Problem(
                        name + "=" + text + " cannot be used (the default is " + fallback + "): " + e.getMessage());
            }
        }
    }
}
