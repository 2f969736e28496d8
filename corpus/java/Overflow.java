// StackOverflowError can be caught, and the thread goes on.
public class Overflow {
    static class Endless { @Override public String toString() { return "" + this; } }

    static int sum(int n) { return n == 0 ? 0 : n + sum(n - 1); }

    public static void main(String[] args) {
        Runnable[] all = {() -> sum(-1), () -> new Endless().toString()};
        for (Runnable each : all) {
            try {
                each.run();
            } catch (StackOverflowError e) {
                System.out.println(e + " " + e.getStackTrace().length);
            }
        }
        System.out.println(sum(5000));
    }
}
