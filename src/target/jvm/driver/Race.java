package classcheck;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Calls that are made at once, each in its own thread. */
final class Race {
    private static final File TASKS = new File("/proc/self/task");
    /**
     * A thread that waits for an initialization lock looks runnable to Java, so the kernel is asked:
     * a thread that is only starved of time is not asleep. Without /proc there is just the clock.
     */
    private static final boolean SEES_TASKS = TASKS.isDirectory();
    private static final int QUIET_ROUNDS = SEES_TASKS ? 4 : 3000;
    private static final AtomicInteger pausing = new AtomicInteger();

    private final List<Runner> runners = new ArrayList<>();
    private final CountDownLatch ready;
    private final CountDownLatch finished;

    Race(int threads) {
        ready = new CountDownLatch(threads);
        finished = new CountDownLatch(threads);
    }

    private final class Runner extends Thread {
        final int number = runners.size() + 1;
        Class<?> type;
        Object method;
        volatile Object outcome = Case.DEADLOCKED;

        Runner(Class<?> type, Object method) {
            this.type = type;
            this.method = method;
        }

        @Override
        public void run() {
            try {
                ready.countDown();
                ready.await();
                pause();
                Linker.call(type, method);
                outcome = Case.DONE;
            } catch (Throwable thrown) {
                outcome = thrown;
            }
            finished.countDown();
        }

        /** The JVM holds on to a thread for a while after its end, which must not pin a loader. */
        void release() throws InterruptedException {
            join();
            type = null;
            method = null;
            outcome = null;
        }
    }

    /** 0 for the main thread, or else the position of the thread's call counted from 1. */
    static int threadNumber() {
        Thread thread = Thread.currentThread();
        return thread instanceof Runner ? ((Runner) thread).number : 0;
    }

    /** Mostly waits long enough for the others to reach their next pause or lock. */
    static void pause() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        if (random.nextInt(4) != 0) {
            pausing.incrementAndGet();
            LockSupport.parkNanos(1000L << random.nextInt(10));
            pausing.decrementAndGet();
        }
    }

    void enter(Class<?> type, Object method) {
        runners.add(new Runner(type, method));
    }

    /** Gives each thread's outcome. Deadlocked threads stay behind, in loaders of their own. */
    Object[] run() throws InterruptedException {
        List<Runner> order = new ArrayList<>(runners);
        Collections.shuffle(order, ThreadLocalRandom.current());
        for (Runner runner : order) {
            runner.start();
        }
        awaitEndOrDeadlock();
        Object[] outcomes = new Object[runners.size()];
        for (Runner runner : runners) {
            outcomes[runner.number - 1] = runner.outcome;
            if (runner.outcome != Case.DEADLOCKED) {
                runner.release();
            }
        }
        return outcomes;
    }

    private void awaitEndOrDeadlock() throws InterruptedException {
        long seen = -1;
        int quiet = 0;
        while (quiet < QUIET_ROUNDS && !finished.await(1, TimeUnit.MILLISECONDS)) {
            long progress = finished.getCount() << 32 | Reply.progress();
            boolean still = progress == seen && pausing.get() == 0;
            quiet = still && (!SEES_TASKS || othersAsleep()) ? quiet + 1 : 0;
            seen = progress;
        }
    }

    /** The JVM's own threads count too, since a runner may be waiting for a compiler. */
    private static boolean othersAsleep() {
        int awake = 0;
        byte[] line = new byte[64];
        for (String task : TASKS.list()) {
            try (InputStream input = new FileInputStream(new File(TASKS, task + "/stat"))) {
                int length = Math.max(input.read(line), 0);
                String stat = new String(line, 0, length, StandardCharsets.ISO_8859_1);
                if (!stat.startsWith(") S", stat.lastIndexOf(')')) && ++awake > 1) {
                    return false;
                }
            } catch (IOException justEnded) {
                return false;
            }
        }
        return true;
    }
}
