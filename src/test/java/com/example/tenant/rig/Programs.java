package com.example.tenant.rig;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs the programs that dev/lib/tools.sh provides. */
public final class Programs {
    static {
        // Whatever ends this JVM in an orderly way ends what it started.
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
    }

    private Programs() {}

    public record Result(int status, String output) {
        public String orThrow() {
            if (status != 0) {
                throw new IllegalStateException("exit status " + status + ": " + output);
            }
            return output;
        }
    }

    public static Result run(List<String> command, Map<String, String> environment, String input) {
        try {
            Process process = builder(command, environment).start();
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(StandardCharsets.UTF_8));
            }
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Result(process.waitFor(), output);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(command.get(0) + " did not run; dev/test installs what the tests need", e);
        }
    }

    public static Result run(String... command) {
        return run(List.of(command), Map.of(), "");
    }

    public static Process start(List<String> command, Map<String, String> environment, Path log) {
        return Unchecked.get(() -> builder(command, environment)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start());
    }

    private static ProcessBuilder builder(List<String> command, Map<String, String> environment) {
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("PG") || name.equals("KUBECONFIG"));
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        builder.environment().putAll(environment);
        return builder;
    }

    public static Path unpackRelease(Path folder) {
        run("sh", "-c", "tar -xzf target/tenant-operator-*.tar.gz --strip-components=1 -C \"$0\"", folder.toString())
                .orThrow();
        return folder;
    }

    public static void awaitPort(int port) {
        Eventually.holds(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
    }

    public static void kill(Process process) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    private static final AtomicInteger NEXT_PORT =
            new AtomicInteger(10_000 + (int) (ProcessHandle.current().pid() % 40) * 500);

    /** Below the range that outgoing connections draw from, so nothing takes it between now and its use. */
    public static int freePort() {
        while (true) {
            try (var socket = new ServerSocket(NEXT_PORT.incrementAndGet(), 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException taken) {
                continue;
            }
        }
    }
}
