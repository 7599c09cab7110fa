package com.example.tenant.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.database.LoginSecrets;
import com.example.tenant.rig.ClaimHold;
import com.example.tenant.rig.ControlPlane;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Rig;
import com.example.tenant.standin.Storage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The story that dev/demo tells. Every line under a command is that command's real output. */
public final class Demo {
    private static final String NAMESPACE = "acme-default";

    private final Rig rig;

    private Demo(Rig rig) {
        this.rig = rig;
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println("Starting etcd, kube-apiserver, kube-controller-manager and the operator on loopback.");
        System.out.println(
                "CloudNativePG is a stand-in here. PostgreSQL, its backups, its WAL and the S3 server are real.");
        Rig rig = new Rig(new ControlPlane(), new Storage()).withCnpg();
        Process operator = rig.launchOperator(Map.of("BACKUP_RETRY", "1s"), "-XX:TieredStopAtLevel=1");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            Programs.kill(operator);
            rig.close();
        }));
        try {
            new Demo(rig).tell();
        } catch (RuntimeException | AssertionError e) {
            System.err.println("The demo failed: " + e.getMessage());
            System.exit(1);
        }
        if (args.length > 0) {
            System.out.println("\nIt stays up until Ctrl-C. In another terminal:\n\n  export KUBECONFIG="
                    + rig.kubectl().kubeconfig() + "\n  export PATH="
                    + Path.of("deploy").toAbsolutePath() + ":"
                    + Path.of(Programs.run("sh", "-c", "command -v kubectl")
                                    .orThrow()
                                    .strip())
                            .getParent() + ":$PATH\n  kubectl tenant list");
            Thread.currentThread().join();
        }
        System.exit(0);
    }

    private void tell() {
        Platform.Bucket bucket = rig.bucket("s3");
        say("A platform team applies a class, its credentials and a Tenant.");
        show("apply -f examples/class.yaml -f examples/credentials.yaml");
        show("patch postgresclass default --type=merge -p {\"spec\":{\"backup\":{\"objectStore\":{\"endpointURL\":\""
                + bucket.endpoint() + "\"}}}}");
        show(
                "patch secret backup-acme-default -n tenant-system -p {\"stringData\":{\"ACCESS_KEY_ID\":\"%s\",\"ACCESS_SECRET_KEY\":\"%s\"}}"
                        .formatted(Platform.Bucket.ACCESS_KEY, Platform.Bucket.SECRET_KEY));
        show("apply -f examples/tenant-minimal.yaml");
        show("wait tenant/acme --for=condition=Ready --timeout=90s");
        show("get tenants");
        show("get cluster,backup -n " + NAMESPACE);
        show("tenant tree acme");

        say("The application writes rows, with the Secret db-app.");
        sql("create table orders (item text); insert into orders values ('anvil'), ('rocket skates')");
        show("tenant check-delete acme");

        say("A lifecycle rule removes the WAL. CloudNativePG notices nothing, but the operator looks in the bucket.");
        System.out.println("$ rm -r tenants/acme/default/*/wals");
        bucket.shell("rm -r tenants/acme/default/*/wals");
        assertThat(attempt("tenant archive inspect acme").output()).contains("missing");

        say("It takes a new base backup at once.");
        Eventually.holds(() -> assertThat(rig.kubectl().run("get", "tenantarchives", "-o", "jsonpath={..needsBackup}"))
                .isEqualTo("false"));
        show("tenant check-delete acme");

        say("The bucket goes down, and someone deletes the Tenant.");
        bucket.setReachable(false);
        show("delete tenant acme --wait=false");
        Eventually.holds(() -> assertThat(
                        rig.kubectl().run("get", "tenant", "acme", "-o", "jsonpath={.status.conditions[*].reason}"))
                .endsWith("StoreUnreadable"));
        show("tenant status acme");
        say("The database still serves, and the way around the checks is closed.");
        sql("insert into orders values ('written while blocked')");
        assertThat(attempt("delete namespace " + NAMESPACE).status()).isNotZero();

        say("The bucket comes back, and the deletion goes on by itself. But the store cuts every base backup in half.");
        try (var hold = new ClaimHold(rig.admin(), NAMESPACE)) {
            bucket.setReachable(true);
            hold.awaitDeletion();
            String cut =
                    "for tar in tenants/acme/default/*/base/*/data.tar*; do truncate -s $(($(wc -c <$tar) / 2)) $tar; done";
            System.out.println("$ " + cut);
            bucket.shell(cut);
        }
        show("wait tenant/acme --for=delete --timeout=90s");

        say("No listing shows that. The restore that follows each deletion does, and so the volume stays.");
        show("wait tenantarchives --all --for=condition=Verified=false --timeout=90s");
        show("get tenantarchives");
        show("tenant volume list");

        say("One command brings the tenant back, from that volume.");
        show("tenant restore acme --timeout=90s");
        assertThat(sql("select * from orders")).contains("anvil", "written while blocked");
    }

    private static void say(String text) {
        System.out.println("\n# " + text);
    }

    private void show(String command) {
        attempt(command).orThrow();
    }

    private Programs.Result attempt(String command) {
        System.out.println("$ kubectl " + command);
        Programs.Result result = Programs.run(
                List.of(("kubectl " + command).split(" ")),
                Map.of(
                        "KUBECONFIG",
                        rig.kubectl().kubeconfig().toString(),
                        "PATH",
                        Path.of("deploy").toAbsolutePath() + ":" + System.getenv("PATH"),
                        "XDG_CACHE_HOME",
                        Path.of("target").toAbsolutePath().toString(),
                        "KUBECACHEDIR",
                        Path.of("target/kubectl-cache").toAbsolutePath().toString()),
                "");
        System.out.print(result.output());
        return result;
    }

    private String sql(String statement) {
        System.out.println("$ psql -c \"" + statement + "\"");
        String password = LoginSecrets.passwordIn(
                rig.admin().secrets().inNamespace(NAMESPACE).withName("db-app").require());
        String output = Programs.run(
                        List.of(
                                "psql",
                                "-X",
                                "-h",
                                "127.0.0.1",
                                "-p",
                                String.valueOf(rig.cnpg().portOf(NAMESPACE, "db-rw")),
                                "-U",
                                "app",
                                "-c",
                                statement),
                        Map.of("PGPASSWORD", password),
                        "")
                .orThrow();
        System.out.print(output);
        return output;
    }
}
