package com.example.tenant.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.cli.common.Terminal;
import com.example.tenant.rig.Kubectl;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;

/** Runs {@code kubectl tenant} in this process. */
public record Plugin(int status, String out, String err) {
    public static Plugin run(byte[] input, String... arguments) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        int status = TenantCommand.run(new Terminal(new ByteArrayInputStream(input), out, err, false, true), arguments);
        return new Plugin(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    public static Plugin on(Kubectl cluster, String input, String... arguments) {
        return run(
                input.getBytes(StandardCharsets.UTF_8),
                Stream.concat(
                                Stream.of(arguments),
                                Stream.of("--kubeconfig", cluster.kubeconfig().toString()))
                        .toArray(String[]::new));
    }

    public String succeeded() {
        assertThat(status).as(out + err).isZero();
        return out;
    }

    public void failedWith(String words) {
        assertThat(status).as(out + err).isEqualTo(2);
        assertThat(err.lines().filter(line -> line.contains("error: ")))
                .singleElement()
                .asString()
                .contains(words);
        assertThat(err).doesNotContain("\tat ", "Exception");
    }
}
