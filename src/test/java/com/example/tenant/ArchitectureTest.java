package com.example.tenant;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.deletion.Clearance;
import com.example.tenant.kube.LiveView;
import com.example.tenant.kube.Remover;
import com.example.tenant.kube.Tables;
import com.example.tenant.model.Json;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.lang.reflect.Modifier;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final List<List<String>> LAYERS = List.of(
            List.of("operator", "cli"),
            List.of("kube"),
            List.of("deletion", "restore", "status"),
            List.of("tenancy", "postgres", "autoscaling"),
            List.of("model"),
            List.of("api"));
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("com.example.tenant");

    private static String[] packages(List<List<String>> layers) {
        return layers.stream()
                .flatMap(List::stream)
                .map(name -> "com.example.tenant." + name)
                .toArray(String[]::new);
    }

    @Test
    void importsPointDown() {
        for (int i = 1; i < LAYERS.size(); i++) {
            noClasses()
                    .that(resideInAnyPackage(packages(LAYERS.subList(i, i + 1))))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(LAYERS.subList(0, i)))
                    .check(CLASSES);
        }
        noClasses()
                .that()
                .resideInAPackage("..tenant.cli")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..tenant.operator")
                .check(CLASSES);
    }

    @Test
    void decisionsNeitherTalkToKubernetesNorReadTheClock() {
        noClasses()
                .that(resideInAnyPackage(packages(LAYERS.subList(2, LAYERS.size()))))
                .should()
                .dependOnClassesThat()
                .areAssignableTo(KubernetesClient.class)
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CLASSES);
    }

    @Test
    void onlyTheRemoverDeletes() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Remover.class)
                .should()
                .callMethodWhere(DescribedPredicate.describe(
                        "it can delete",
                        call -> call.getTargetOwner().getPackageName().startsWith("io.fabric8.kubernetes.client")
                                && (call.getName().matches("delete|getHttpClient")
                                        || (call.getName().equals("raw")
                                                && call.getTarget()
                                                                .getRawParameterTypes()
                                                                .size()
                                                        > 1))))
                .check(CLASSES);
    }

    @Test
    void onlyThePluginReadsWhatCanLag() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..tenant.cli")
                .and()
                .doNotBelongToAnyOf(LiveView.class)
                .should()
                .callMethod(LiveView.class, "atAGlance")
                .orShould()
                .callConstructor(LiveView.class, KubernetesClient.class, boolean.class)
                .orShould()
                .callMethod(Tables.class, "columns", Class.class, String[].class)
                .check(CLASSES);
    }

    @Test
    void onlyTheGateGivesClearances() {
        assertThat(Clearance.class.getConstructors()).isEmpty();
        assertThat(Clearance.class.getMethods()).noneMatch(method -> Modifier.isStatic(method.getModifiers()));
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                Cluster.class,
                PersistentVolumeClaim.class,
                Namespace.class,
                Backup.class,
                VolumeSnapshot.class,
                VolumeSnapshotContent.class,
                TenantArchive.class
            })
    void whatHoldsDataCannotBeDiscarded(Class<? extends HasMetadata> type) {
        assertThatThrownBy(() -> new Remover(null).discard(Json.as(Map.of(), type)))
                .hasMessageContaining("only with the gate's clearance");
    }

    /** A parser that both used would agree with itself, whatever CloudNativePG does. */
    @Test
    void theStandInReadsNothingWithTheProductsCode() {
        noClasses()
                .should()
                .dependOnClassesThat(DescribedPredicate.describe(
                        "are the product's, apart from its JSON mapper",
                        type -> CLASSES.contain(type.getName())
                                && type.getPackageName().startsWith("com.example")
                                && !type.isEquivalentTo(Json.class)))
                .check(new ClassFileImporter().importPackages("com.example.tenant.standin"));
    }
}
