package com.example.tenant;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.app.Leadership;
import com.example.tenant.k8s.Applier;
import com.example.tenant.k8s.Conventions;
import com.example.tenant.k8s.DeletePermit;
import com.example.tenant.k8s.Events;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.Remover;
import com.example.tenant.k8s.Tables;
import com.example.tenant.k8s.View;
import com.example.tenant.k8s.Writer;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.removal.erasure.FolderClearance;
import com.example.tenant.removal.erasure.ObjectClearance;
import com.example.tenant.removal.gate.Clearance;
import com.example.tenant.removal.release.ReleaseClearance;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.Buckets;
import com.example.tenant.store.ErasePermit;
import com.example.tenant.store.Eraser;
import com.example.tenant.store.StoreWorkers;
import com.example.tenant.util.Json;
import com.example.tenant.util.Shell;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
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
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    /** Each may import only those after it. */
    private static final List<String> LAYERS = List.of(
            "app",
            "cli",
            "cli.status",
            "cli.change",
            "cli.removal",
            "cli.backup",
            "cli.archive",
            "cli.common",
            "reconcile",
            "migration",
            "operation",
            "maintenance",
            "selfservice",
            "history",
            "removal.execute",
            "removal.release",
            "removal.erasure",
            "removal.plan",
            "removal.gate",
            "adoption",
            "drill",
            "restore",
            "vault",
            "archive",
            "autoscaling",
            "tenancy",
            "database",
            "backup",
            "status",
            "cnpg",
            "store",
            "settings",
            "naming",
            "k8s",
            "util",
            "api");

    private static final List<Class<?>> READ = List.of(KubernetesClient.class, View.class, SharedObjects.class);
    private static final List<Class<?>> WRITE =
            List.of(Kube.class, Writer.class, Applier.class, Remover.class, Events.class);
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("com.example.tenant");

    private static String[] packages(List<String> layers) {
        return layers.stream().map(name -> "com.example.tenant." + name).toArray(String[]::new);
    }

    private static DescribedPredicate<JavaClass> anyOf(List<Class<?>> types) {
        return DescribedPredicate.describe(
                "are one of " + types, type -> types.stream().anyMatch(type::isAssignableTo));
    }

    private static boolean isShell(JavaClass type) {
        return type.isAnnotatedWith(Shell.class)
                || type.getEnclosingClass().filter(ArchitectureTest::isShell).isPresent();
    }

    @Test
    void importsPointDown() {
        classes()
                .that()
                .doNotBelongToAnyOf(Main.class)
                .and()
                .doNotHaveSimpleName("package-info")
                .should()
                .resideInAnyPackage(packages(LAYERS))
                .check(CLASSES);
        for (int i = 1; i < LAYERS.size(); i++) {
            noClasses()
                    .that(resideInAnyPackage(packages(LAYERS.subList(i, i + 1))))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(LAYERS.subList(0, i)))
                    .check(CLASSES);
        }
    }

    @Test
    void theKubernetesPackageKnowsNoDomain() {
        noClasses()
                .that()
                .resideInAPackage("..tenant.k8s")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..tenant.api", "io.cnpg..", "io.k8s..")
                .check(CLASSES);
    }

    @Test
    void decisionsNeitherTalkToKubernetesNorReadTheClock() {
        noClasses()
                .that()
                .resideOutsideOfPackages("com.example.tenant", "..app", "..reconcile", "..cli..", "..execute", "..k8s")
                .and(DescribedPredicate.describe("are no shell", type -> !isShell(type)))
                .should()
                .dependOnClassesThat(anyOf(READ).or(anyOf(WRITE)).or(anyOf(List.of(InstantSource.class))))
                .orShould()
                .dependOnClassesThat()
                .areAnnotatedWith(Shell.class)
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAnyPackage("..removal.gate", "..removal.erasure", "..removal.release")
                .should()
                .beAnnotatedWith(Shell.class)
                .check(CLASSES);
    }

    @Test
    void decisionsDoNotReadStores() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..app", "..reconcile", "..cli..", "..execute", "..tenant.store")
                .and(DescribedPredicate.describe("are no shell", type -> !isShell(type)))
                .should()
                .dependOnClassesThat(
                        anyOf(List.of(Bucket.class, Buckets.class, BarmanFolder.class, StoreWorkers.class)))
                .check(CLASSES);
    }

    /** The lease is timed against other replicas, so it goes by the real time. */
    @Test
    void theOperatorReadsOnlyTheClockThatItIsGiven() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..cli..")
                .and()
                .doNotBelongToAnyOf(Main.class, Leadership.class)
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "it reads the system's time",
                        access -> access.getName().equals("currentTimeMillis")
                                || (access.getTargetOwner().getPackageName().equals("java.time")
                                        && access.getName().matches("now|system.*"))))
                .check(CLASSES);
    }

    @Test
    void planningWritesNothing() {
        noClasses()
                .that()
                .resideInAPackage("..removal.plan")
                .should()
                .dependOnClassesThat(anyOf(WRITE).or(anyOf(List.of(KubernetesClient.class))))
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAPackage("..removal.plan")
                .should()
                .dependOnClassesThat(DescribedPredicate.describe(
                        "are shells that can write",
                        type -> isShell(type)
                                && type.getFields().stream()
                                        .anyMatch(field -> anyOf(WRITE).test(field.getRawType()))))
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
                .resideOutsideOfPackage("..tenant.cli..")
                .and()
                .doNotBelongToAnyOf(LiveView.class)
                .should()
                .callMethod(LiveView.class, "allowingStale", Class.class)
                .orShould()
                .callConstructor(LiveView.class, KubernetesClient.class, Conventions.class, Class.class)
                .orShould()
                .callMethod(Tables.class, "columns", Class.class, String.class, List.class)
                .check(CLASSES);
    }

    @Test
    void onlyTheGatesGiveClearances() {
        classes()
                .that()
                .implement(DeletePermit.class)
                .should()
                .be(Clearance.class)
                .orShould()
                .be(ObjectClearance.class)
                .orShould()
                .be(ReleaseClearance.class)
                .check(CLASSES);
        classes()
                .that()
                .implement(ErasePermit.class)
                .should()
                .be(FolderClearance.class)
                .check(CLASSES);
        noClasses()
                .that()
                .resideOutsideOfPackage("..removal.execute")
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "it uses a clearance",
                        access -> access.getTargetOwner().isEquivalentTo(Remover.class)
                                && access.getName().matches("remove|allowDataDeletion")))
                .check(CLASSES);
        for (Class<?> clearance :
                List.of(Clearance.class, ObjectClearance.class, FolderClearance.class, ReleaseClearance.class)) {
            assertThat(clearance.getConstructors()).isEmpty();
            assertThat(clearance.getMethods()).noneMatch(method -> Modifier.isStatic(method.getModifiers()));
        }
    }

    @Test
    void onlyTheEraserDeletesFromStores() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Eraser.class)
                .and()
                .doNotImplement(Bucket.class)
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "it deletes from a store",
                        access -> access.getTargetOwner().isAssignableTo(Bucket.class)
                                && access.getName().equals("delete")))
                .check(CLASSES);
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
        assertThatThrownBy(() -> new Remover(null, TenantConventions.INSTANCE).discard(Json.as(Map.of(), type)))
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
