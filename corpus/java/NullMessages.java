// Needs Java 17. HotSpot says what could not be done, and where the null came from.
public class NullMessages {
    NullMessages next;
    int[][] grid = new int[2][];
    static String text;

    static String none(Object a, int[] b) { return null; }
    static int length(long unused, String s) { return s.length(); }

    public static void main(String[] args) {
        NullMessages it = new NullMessages();
        Runnable[] all = {
            () -> text.length(),
            () -> it.next.next.next = it,
            () -> it.grid[1][0]++,
            () -> none(null, null).isEmpty(),
            () -> length(0, null),
            () -> { RuntimeException local = null; throw local; },
            () -> (args.length == 0 ? text : "").trim(),
            () -> java.util.Objects.requireNonNull(text),
        };
        for (Runnable each : all) {
            try {
                each.run();
            } catch (NullPointerException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
