package com.example.tenant.standin;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import org.junit.jupiter.api.Test;

class RelayTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final int TRIES = 200;

    @Test
    void aConnectionThatIsMadeAsTheRelayIsCutEndsToo() throws IOException {
        try (var store = new ServerSocket(0, TRIES, LOOPBACK)) {
            var relay = new Relay(store.getLocalPort());
            for (int i = 0; i < TRIES; i++) {
                relay.connect();
                try (var client = new Socket(LOOPBACK, relay.port)) {
                    relay.cut();
                    assertThat(read(client)).isEqualTo(-1);
                }
            }
        }
    }

    /** A connection that stays open times out, which fails the test. */
    private static int read(Socket client) throws IOException {
        client.setSoTimeout(30_000);
        try {
            return client.getInputStream().read();
        } catch (SocketException reset) {
            return -1;
        }
    }
}
