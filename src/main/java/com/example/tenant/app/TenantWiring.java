package com.example.tenant.app;

import com.example.tenant.adoption.AdoptionStep;
import com.example.tenant.archive.Inspections;
import com.example.tenant.archive.SecretKeeper;
import com.example.tenant.autoscaling.AutoscalingStep;
import com.example.tenant.backup.BackupStep;
import com.example.tenant.backup.LocationWatch;
import com.example.tenant.backup.SecretOwners;
import com.example.tenant.backup.StoreAccess;
import com.example.tenant.cnpg.PodLogs;
import com.example.tenant.database.DatabaseObjectsStep;
import com.example.tenant.database.EndReader;
import com.example.tenant.database.HealthStep;
import com.example.tenant.database.HealthWatch;
import com.example.tenant.database.Passwords;
import com.example.tenant.database.QueryJobs;
import com.example.tenant.database.ReplicationSlotStep;
import com.example.tenant.database.Statistics;
import com.example.tenant.database.SubscriptionStart;
import com.example.tenant.drill.DrillScheduleStep;
import com.example.tenant.drill.ScratchSetup;
import com.example.tenant.k8s.Kube;
import com.example.tenant.maintenance.MoveStart;
import com.example.tenant.maintenance.RolloutStep;
import com.example.tenant.maintenance.Rollouts;
import com.example.tenant.maintenance.VolumeGauges;
import com.example.tenant.maintenance.VolumeStep;
import com.example.tenant.migration.Migration;
import com.example.tenant.operation.CopyPreparation;
import com.example.tenant.operation.CopyProvisioning;
import com.example.tenant.operation.OperationReport;
import com.example.tenant.operation.OperationStart;
import com.example.tenant.operation.OperationStep;
import com.example.tenant.operation.PostUpgradeTasks;
import com.example.tenant.operation.UpgradePreparation;
import com.example.tenant.reconcile.BackupSteps;
import com.example.tenant.reconcile.DatabaseSteps;
import com.example.tenant.reconcile.DatabaseUpkeep;
import com.example.tenant.reconcile.EnvironmentSteps;
import com.example.tenant.reconcile.TenantSteps;
import com.example.tenant.removal.execute.BackupExpiry;
import com.example.tenant.removal.execute.GateActions;
import com.example.tenant.removal.execute.GuardCheck;
import com.example.tenant.removal.execute.RemovalStep;
import com.example.tenant.removal.execute.RetentionRecords;
import com.example.tenant.removal.execute.ScratchCleanup;
import com.example.tenant.removal.plan.RemovalPlanner;
import com.example.tenant.restore.ApplicationRestore;
import com.example.tenant.restore.ClusterCreation;
import com.example.tenant.restore.ClusterRestore;
import com.example.tenant.restore.EmptyFolderCheck;
import com.example.tenant.restore.RestoreWatch;
import com.example.tenant.restore.RetainedVolumeStart;
import com.example.tenant.restore.SourceAccess;
import com.example.tenant.restore.SourceLookup;
import com.example.tenant.restore.UnknownBackups;
import com.example.tenant.selfservice.SelfServiceStep;
import com.example.tenant.settings.Installation;
import com.example.tenant.status.PodDiagnostics;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.tenancy.AccessStep;
import com.example.tenant.tenancy.CapacityLedger;
import com.example.tenant.tenancy.CnpgLocator;
import com.example.tenant.tenancy.NamespaceStep;
import com.example.tenant.tenancy.NetworkStep;
import com.example.tenant.tenancy.QuotaStep;
import com.example.tenant.util.FairLimiter;
import java.time.Duration;
import java.util.function.Consumer;

/** Holds the operator's shared services, and builds the steps of a Tenant's pass from them. */
record TenantWiring(
        Kube kube,
        Installation installation,
        SharedObjects shared,
        StoreServices services,
        CnpgLocator cnpg,
        CapacityLedger capacity,
        FairLimiter slots,
        Rollouts rollouts,
        VolumeGauges gauges,
        HealthWatch health,
        SecretOwners secretOwners,
        Migration migration,
        Runnable onWaiver,
        Consumer<String> wakeCopies) {

    TenantSteps steps(ScratchSetup setup, Passwords passwords, ScratchCleanup scratch, ClusterRestore restore) {
        Installation.GateTimeouts timeouts = installation.timeouts();
        Inspections inspections = services.inspections();
        SourceAccess sources = setup.sources();
        var queryJobs = new QueryJobs(kube);
        var diagnostics = new PodDiagnostics(new PodLogs(kube), timeouts);

        var stores = new StoreAccess(kube, shared);

        var ends = new EndReader(kube, timeouts.restart());
        var keeper = new SecretKeeper(kube, installation.namespace());
        var application = new ApplicationRestore(kube, shared, keeper);
        var actions = new GateActions(kube, inspections, ends, new RetentionRecords(kube, keeper), onWaiver);
        var adoption = new AdoptionStep(kube, shared, passwords, installation.namespace());
        var removal = new RemovalStep(kube, timeouts, actions, slots, stores, diagnostics);
        Duration walGrace = installation.inspectionTiming().walGrace();
        var database = new DatabaseSteps(
                kube,
                new ClusterCreation(
                        kube,
                        shared,
                        stores,
                        sources,
                        passwords,
                        new SourceLookup(kube, shared, restore, services.folders(), walGrace),
                        new UnknownBackups(services.unknownBackups(), services.unknownInVaults()),
                        new EmptyFolderCheck(services.emptyFolders()),
                        application,
                        new RetainedVolumeStart(kube, ends, scratch::deleteRestoreClaims)),
                adoption,
                new DatabaseUpkeep(
                        kube,
                        shared,
                        new RestoreWatch(kube, shared, sources, restore),
                        stores,
                        sources,
                        passwords,
                        new DatabaseObjectsStep(kube, shared, new SubscriptionStart(kube, queryJobs)),
                        new ReplicationSlotStep(kube, queryJobs),
                        adoption,
                        new RolloutStep(kube, shared, rollouts, timeouts),
                        new VolumeStep(kube, gauges),
                        new MoveStart(kube, shared),
                        operationStart(setup, passwords, scratch, restore, ends),
                        new HealthStep(kube, health),
                        diagnostics,
                        services.installation()),
                secretOwners);
        var backups = new BackupSteps(
                kube,
                new BackupStep(kube, installation, diagnostics),
                new BackupExpiry(kube),
                new DrillScheduleStep(kube),
                timeouts);
        var postUpgrade = new PostUpgradeTasks(kube, new Statistics(queryJobs), timeouts);
        var environments = new EnvironmentSteps(
                kube,
                shared,
                new NamespaceStep(kube, shared, installation.namespace()),
                new QuotaStep(kube, capacity),
                new NetworkStep(kube, cnpg),
                new AccessStep(kube, installation.allowedRoles()),
                database,
                backups,
                new AutoscalingStep(kube, shared, installation.nodePools()),
                stores,
                new LocationWatch(kube),
                new OperationStep(
                        kube,
                        inspections,
                        ends,
                        actions,
                        setup,
                        scratch,
                        postUpgrade,
                        new OperationReport(kube, rollouts),
                        timeouts,
                        kube.now()),
                removal,
                new SelfServiceStep(kube, wakeCopies),
                application);

        var planner = new RemovalPlanner(kube.caches(), kube.live(), shared);
        return new TenantSteps(kube.caches(), migration, planner, environments, removal, scratch, new GuardCheck(kube));
    }

    private OperationStart operationStart(
            ScratchSetup setup, Passwords passwords, ScratchCleanup scratch, ClusterRestore restore, EndReader ends) {
        var provisioning = new CopyProvisioning(kube, setup, scratch, restore, ends, passwords);
        return new OperationStart(
                kube,
                rollouts,
                new CopyPreparation(kube, provisioning, restore, passwords, rollouts, installation.timeouts()),
                new UpgradePreparation(kube, rollouts));
    }
}
