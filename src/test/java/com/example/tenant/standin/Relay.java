package com.example.tenant.standin;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Unchecked;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A way to a port on loopback that can be cut, so that each test's bucket can go down alone. */
public final class Relay {
    public final int port = Programs.freePort();
    /** The HTTP requests that have passed. */
    public final AtomicInteger requests = new AtomicInteger();

    private final int target;
    private final Set<Closeable> open = ConcurrentHashMap.newKeySet();

    public Relay(int target) {
        this.target = target;
    }

    public synchronized void connect() {
        if (open.stream().anyMatch(ServerSocket.class::isInstance)) {
            return;
        }
        // A socket that was just closed can hold the port for a moment.
        ServerSocket server = Eventually.present(() -> new ServerSocket(port, 50, InetAddress.getLoopbackAddress()));
        open.add(server);
        until(
                () -> {
                    while (true) {
                        Socket client = server.accept();
                        var store = new Socket(InetAddress.getLoopbackAddress(), target);
                        track(server, client, store);
                        client.setTcpNoDelay(true);
                        store.setTcpNoDelay(true);
                        until(() -> forward(client, store), client, store);
                        until(() -> store.getInputStream().transferTo(client.getOutputStream()), client, store);
                    }
                },
                server);
    }

    /** A connection that was accepted just before a cut must not outlive it: clients keep theirs alive for ever. */
    private synchronized void track(ServerSocket server, Socket client, Socket store) throws IOException {
        if (server.isClosed()) {
            client.close();
            store.close();
        } else {
            open.addAll(List.of(client, store));
        }
    }

    /** A client waits for each answer, so a request begins a read. */
    private int forward(Socket client, Socket store) throws IOException {
        byte[] bytes = new byte[8192];
        for (int length; (length = client.getInputStream().read(bytes)) >= 0; ) {
            if (new String(bytes, 0, Math.min(length, 8), StandardCharsets.ISO_8859_1).matches("(?s)[A-Z]{3,6} /.*")) {
                requests.incrementAndGet();
            }
            store.getOutputStream().write(bytes, 0, length);
        }
        return requests.get();
    }

    public synchronized void cut() {
        List.copyOf(open).forEach(this::close);
    }

    /** Works on a thread of its own until a socket closes, and then closes them all. */
    private void until(Callable<?> work, Closeable... sockets) {
        var thread = new Thread(
                () -> {
                    try {
                        work.call();
                    } catch (Exception closed) {
                        // Either end may hang up at any time.
                    }
                    Stream.of(sockets).forEach(this::close);
                },
                "relay");
        thread.setDaemon(true);
        thread.start();
    }

    private void close(Closeable socket) {
        open.remove(socket);
        Unchecked.run(socket::close);
    }
}
