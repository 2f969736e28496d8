// The holder is initialized on first use, and one thread waits while another does that.
public class LazyHolder {
    static class Holder {
        static final String VALUE;
        static {
            System.out.println(Thread.currentThread().getName() + " begins");
            hasBegun = true;
            try {
                Thread.sleep(200);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            VALUE = "made by " + Thread.currentThread().getName();
        }
    }

    static volatile boolean hasBegun;
    static volatile String seen;

    public static void main(String[] args) throws InterruptedException {
        Thread first = new Thread(() -> seen = Holder.VALUE, "first");
        System.out.println("not yet");
        first.start();
        while (!hasBegun) Thread.yield();
        System.out.println(Holder.VALUE);
        first.join();
        System.out.println(seen == Holder.VALUE);
    }
}
