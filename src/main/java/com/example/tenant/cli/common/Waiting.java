package com.example.tenant.cli.common;

import com.example.tenant.util.Problem;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options --wait and --timeout, and the polling of an operation until it ends. */
public final class Waiting {
    public static final ProgressUpdate FOR_OPERATOR = pending("waiting for the operator");

    private static final Duration POLL = Duration.ofMillis(500);

    @Option(
            names = "--wait",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "Follows the progress until it ends; --wait=false returns at once. By default it waits.",
            preprocessor = OnlyAttached.class)
    public boolean wanted = true;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = AsDuration.class,
            description = "How long to wait. 30m by default.")
    private Duration timeout = Duration.ofMinutes(30);

    public Waiting() {}

    public Waiting(Duration timeout) {
        this.timeout = timeout;
    }

    /** A progress message, and the exit status once the operation has ended. */
    public record ProgressUpdate(String text, @Nullable Integer status) {}

    public static ProgressUpdate pending(String text) {
        return new ProgressUpdate(text, null);
    }

    public static ProgressUpdate succeeded(String text) {
        return new ProgressUpdate(text, 0);
    }

    public static ProgressUpdate failed(String text) {
        return new ProgressUpdate(text, Terminal.FAILURE);
    }

    /** Prints the text once, and waits until the condition holds. */
    public void await(Terminal terminal, String text, BooleanSupplier done) {
        follow(terminal, () -> done.getAsBoolean() ? succeeded(text) : pending(text));
    }

    /** Prints each change, and returns the exit status. */
    public int follow(Terminal terminal, Supplier<ProgressUpdate> look) {
        Instant deadline = Instant.now().plus(timeout);
        String shown = "";
        while (true) {
            ProgressUpdate moment = look.get();
            if (!moment.text().equals(shown)) {
                shown = moment.text();
                terminal.line(shown);
            }
            if (moment.status() != null) {
                return moment.status();
            }
            if (Instant.now().isAfter(deadline)) {
                throw new Problem("not done after " + Times.text(timeout) + "; the operation continues in the cluster");
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    /** Polls more often than {@link #follow}, for short waits. Returns false on timeout. */
    public static boolean until(Duration limit, BooleanSupplier done) {
        Instant deadline = Instant.now().plus(limit);
        while (!done.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) {
                return false;
            }
            LockSupport.parkNanos(POLL.dividedBy(5).toNanos());
        }
        return true;
    }

    public int followIfWanted(Terminal terminal, Supplier<ProgressUpdate> look) {
        return wanted ? follow(terminal, look) : 0;
    }

    /** Follows one operation after the other, and returns the worst exit status. */
    public <T> int followEachIfWanted(Terminal terminal, List<T> operations, Function<T, ProgressUpdate> poll) {
        int status = 0;
        for (T operation : operations) {
            status = Math.max(status, followIfWanted(terminal, () -> poll.apply(operation)));
        }
        return status;
    }

    public static final class AsDuration implements CommandLine.ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            try {
                return Times.duration(text);
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        }
    }

    /** As in kubectl, the word after a bare --wait is not its value. */
    static final class OnlyAttached implements CommandLine.IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete")
        public boolean preprocess(
                Stack<String> args,
                CommandLine.Model.CommandSpec command,
                CommandLine.Model.ArgSpec option,
                Map<String, Object> info) {
            if (" ".equals(info.get("separator"))) {
                args.push("true");
            }
            return false;
        }
    }
}
