package com.example.tenant.k8s;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.rig.Specs;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The test plays the informer, which is never started. */
class KindCacheTest {
    private static final KubernetesClient UNUSED = Clients.connect(new ConfigBuilder(Config.empty())
            .withMasterUrl("http://127.0.0.1:1")
            .build());

    private final List<String> changes = new ArrayList<>();
    private final KindCache<Secret> cache = new KindCache<>(
            new CachedKind<>(Secret.class, CachedKind.Selection.ALL, "data")
                    .ownedBy(secret -> MetadataKeys.label(secret, "owner"))
                    .describing(secret -> MetadataKeys.label(secret, "of"))
                    .summarizedBy(Secret::getType),
            UNUSED,
            TenantConventions.INSTANCE,
            change -> changes.add((change.deleted() ? "gone " : change.own() ? "own " : "")
                    + change.object().getMetadata().getResourceVersion()));

    @AfterAll
    static void close() {
        UNUSED.close();
    }

    private static Secret secret(int version, String metadata, String body) {
        return Specs.of(Secret.class, "{metadata: {resourceVersion: '%d', %s}, %s}".formatted(version, metadata, body));
    }

    private static Secret secret(int version, String value) {
        return secret(version, "namespace: a, name: x", "data: {key: " + value + "}");
    }

    private void watch(Secret seen) {
        cache.put(cache.getKey(seen), seen);
    }

    private static List<String> names(List<Secret> secrets) {
        return secrets.stream().map(secret -> secret.getMetadata().getName()).toList();
    }

    @Test
    void keepsOnlyTheNamedFieldsAndReportsNoChangeElsewhere() {
        watch(secret(1, "namespace: a, name: x", "data: {key: one}, immutable: false"));
        watch(secret(
                2,
                "namespace: a, name: x, annotations: {kubectl.kubernetes.io/last-applied-configuration: all}",
                "data: {key: one}, immutable: true"));

        assertThat(changes).containsExactly("1");
        assertThat(cache.find("a", "x")).isEqualTo(secret(2, "one"));
    }

    @Test
    void everyReadIsAFreshCopy() {
        watch(secret(1, "one"));
        cache.find("a", "x").getData().clear();

        assertThat(cache.find("a", "x").getData()).containsEntry("key", "one");
    }

    @Test
    void anOwnWriteShowsAtOnceIsNotHiddenByALateEventAndItsEchoIsMarked() {
        cache.write(secret(1, "one"), () -> secret(3, "three"));
        watch(secret(2, "two"));
        assertThat(cache.in("a")).containsExactly(secret(3, "three"));

        watch(secret(3, "three"));
        watch(secret(4, "four"));
        cache.remove("a/x");

        assertThat(changes).containsExactly("2", "own 3", "4", "gone 4");
        assertThat(cache.find("a", "x")).isNull();
    }

    @Test
    void aChangeThatOvertakesTheAnswerIsOwnOnlyIfItIsThatWrite() {
        cache.write(secret(0, "none"), () -> {
            watch(secret(1, "one"));
            return secret(1, "one");
        });
        assertThatThrownBy(() -> cache.write(secret(1, "one"), () -> {
                    watch(secret(2, "others"));
                    throw new KubernetesClientException("conflict");
                }))
                .hasMessage("conflict");

        assertThat(changes).containsExactly("own 1", "2");
    }

    @Test
    void findsByNamespaceOwnerAndSummaryWithoutMixingUpPrefixes() {
        watch(secret(1, "namespace: a, name: in-a", "type: wanted"));
        watch(secret(2, "namespace: ab, name: in-ab", "type: other"));
        watch(secret(3, "name: moved, labels: {owner: o}", ""));
        watch(secret(4, "name: stays, labels: {owner: o}", ""));
        watch(secret(5, "name: moved, labels: {owner: other}", ""));

        assertThat(names(cache.in("a"))).containsExactly("in-a");
        assertThat(names(cache.where("wanted"::equals))).containsExactly("in-a");
        assertThat(names(cache.of("o"))).containsExactly("stays");
        assertThat(names(cache.of("other"))).containsExactly("moved");
        assertThat(changes).as("the earlier owner hears of it too").endsWith("3", "5");
    }

    @Test
    void findsAnOwnersObjectsThatDescribeANamespaceOrDoNotSayWhich() {
        watch(secret(1, "name: here, labels: {owner: o, of: a}", ""));
        watch(secret(2, "name: elsewhere, labels: {owner: o, of: ab}", ""));
        watch(secret(3, "name: unknown, labels: {owner: o}", ""));
        watch(secret(4, "name: foreign, labels: {owner: other, of: a}", ""));

        assertThat(cache.namesOf("o", "a")).containsExactly("here", "unknown");
        assertThat(names(cache.of("o", "a"))).containsExactly("here", "unknown");
    }

    @Test
    void anEarlierOwnerNoLongerListsTheObject() {
        watch(secret(1, "name: moved, labels: {owner: first}", ""));
        watch(secret(2, "name: moved, labels: {owner: second}", ""));
        assertThat(cache.namesOf("first")).isEmpty();
        assertThat(cache.namesOf("second")).containsExactly("moved");

        cache.remove("/moved");
        assertThat(cache.namesOf("second")).isEmpty();
    }

    @Test
    void aLateEventDoesNotTakeAnObjectFromTheOwnerThatWasWrittenLast() {
        watch(secret(1, "name: moved, labels: {owner: first}", ""));
        Secret back = secret(3, "name: moved, labels: {owner: first}", "");
        cache.write(back, () -> back);
        watch(secret(2, "name: moved, labels: {owner: second}", ""));

        assertThat(cache.namesOf("first")).containsExactly("moved");
    }

    @Test
    void aListHasWhatStaysWhileOthersComeAndGo() {
        watch(secret(1, "namespace: a, name: z-stays", ""));
        Secret passing = secret(2, "namespace: a, name: passing", "");
        var informer = CompletableFuture.runAsync(
                () -> IntStream.range(0, 20_000).forEach(i -> {
                    watch(passing);
                    cache.remove("a/passing");
                }),
                task -> new Thread(task).start());

        while (!informer.isDone()) {
            assertThat(cache.namesIn("a")).contains("z-stays");
        }
        informer.join();
    }

    @Test
    void anUnreadableObjectIsNeverTakenForAbsentAndHarmsNoOther() {
        watch(secret(1, "namespace: a, name: bad, annotations: {unreadable spec: a cause}", ""));
        watch(secret(2, "namespace: b, name: good", ""));

        assertThatThrownBy(() -> cache.find("a", "bad")).hasMessageContaining("a cause");
        assertThatThrownBy(() -> cache.in("a")).hasMessageContaining("a cause");
        assertThat(names(cache.in("b"))).isEqualTo(names(cache.each().toList())).containsExactly("good");
    }
}
