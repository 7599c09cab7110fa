package com.example.tenant.rig;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.stream.IntStream;

/** Garbles input for a brief fuzzing. */
public final class Mutations {
    private static final byte[] TELLING = "0019FF-=/\n\t \"{}[]".getBytes(StandardCharsets.UTF_8);

    private Mutations() {}

    /** Replaces, inserts or cuts out a few bytes. */
    public static byte[] of(byte[] sound, Random random) {
        byte[] bytes = sound;
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(bytes.length + 1);
            int resume = Math.min(bytes.length, at + random.nextInt(3));
            var edited = new ByteArrayOutputStream();
            edited.write(bytes, 0, at);
            IntStream.range(0, random.nextInt(3))
                    .forEach(count -> edited.write(
                            random.nextBoolean() ? random.nextInt(256) : TELLING[random.nextInt(TELLING.length)]));
            edited.write(bytes, resume, bytes.length - resume);
            bytes = edited.toByteArray();
        }
        return bytes;
    }
}
