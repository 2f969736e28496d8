package classcheck;

/** In place of the driver's, for a JVM whose threads the operating system may know nothing of. */
final class Race {
    /** Threads that stay silent for this long are taken to be deadlocked, if they can be. */
    private static final int QUIET_MILLISECONDS = 2000;

    static boolean mayDeadlock;
    private static boolean started;

    private final Runner[] runners;
    private int entered;

    Race(int threads) {
        runners = new Runner[threads];
    }

    private static final class Runner extends Thread {
        int number;
        Class<?> type;
        Object method;
        volatile Object outcome = Case.DEADLOCKED;

        @Override
        public void run() {
            try {
                pause();
                Linker.call(type, method);
                outcome = Case.DONE;
            } catch (Throwable thrown) {
                outcome = thrown;
            }
        }
    }

    static int threadNumber() {
        // A case without threads does not need the class Thread.
        return started && Thread.currentThread() instanceof Runner
            ? ((Runner) Thread.currentThread()).number
            : 0;
    }

    static void pause() {
        try {
            Thread.sleep(1 + (System.nanoTime() >>> 10) % 8);
        } catch (InterruptedException early) {
            return;
        }
    }

    void enter(Class<?> type, Object method) {
        Runner runner = new Runner();
        runners[entered++] = runner;
        runner.number = entered;
        runner.type = type;
        runner.method = method;
        runner.setDaemon(true);
    }

    Object[] run() throws InterruptedException {
        started = true;
        for (Runner runner : runners) {
            runner.start();
        }
        for (int seen = -1; seen != progress(); ) {
            seen = progress();
            for (Runner runner : runners) {
                runner.join(mayDeadlock ? QUIET_MILLISECONDS / runners.length : 0);
            }
        }
        Object[] outcomes = new Object[runners.length];
        for (Runner runner : runners) {
            outcomes[runner.number - 1] = runner.outcome;
        }
        return outcomes;
    }

    private int progress() {
        int progress = Reply.progress();
        for (Runner runner : runners) {
            progress += runner.outcome == Case.DEADLOCKED ? 0 : 1;
        }
        return progress;
    }
}
