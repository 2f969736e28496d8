import java.util.ArrayList;
import java.util.List;

// Monitors, wait sets, interrupts, and what ends a program.
public class Threads {
    static final Object lock = new Object();
    static int turn, total;

    static void await(int wanted) {
        try {
            while (turn % 2 != wanted) lock.wait();
        } catch (InterruptedException e) {
            throw new IllegalStateException("interrupted", e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        List<Thread> players = new ArrayList<>();
        for (int number = 1; number >= 0; number--) {
            int own = number;
            players.add(new Thread(() -> {
                for (int i = 0; i < 100_000; i++) synchronized (Threads.class) { total++; }
                for (int i = 0; i < 2; i++) {
                    synchronized (lock) {
                        await(own);
                        System.out.println(Thread.currentThread().getName() + " has turn " + turn++);
                        lock.notifyAll();
                    }
                }
            }));
        }
        players.forEach(Thread::start);
        for (Thread player : players) player.join();
        System.out.println(total + " " + players.get(0).getState());

        Thread waiter = new Thread(() -> { synchronized (lock) { await(1); } }, "waiter");
        waiter.setUncaughtExceptionHandler((thread, e) -> System.out.println(thread.getName() + ": " + e.getCause()));
        waiter.start();
        while (waiter.getState() != Thread.State.WAITING) Thread.yield();
        waiter.interrupt();
        waiter.join();

        Thread daemon = new Thread(() -> { while (true) total++; });
        daemon.setDaemon(true);
        daemon.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        System.exit(3);
    }
}
