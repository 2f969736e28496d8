import java.util.*;

// Lists, maps and sets call back into the program's equals, hashCode and compareTo.
public class Containers {
    static class Point implements Comparable<Point> {
        final int x, y;
        Point(int x, int y) { this.x = x; this.y = y; }
        @Override public boolean equals(Object o) { return o instanceof Point && ((Point) o).x == x && ((Point) o).y == y; }
        @Override public int hashCode() { return Objects.hash(x, y); }
        @Override public int compareTo(Point other) { return Integer.compare(x, other.x); }
        @Override public String toString() { return "(" + x + "," + y + ")"; }
    }

    public static void main(String[] args) {
        List<Point> points = new ArrayList<>();
        for (int i = 0; i < 14; i++) points.add(new Point(i * 7 % 5, i % 3));
        System.out.println(new HashSet<>(points) + "\n" + new TreeSet<>(points) + points.indexOf(new Point(4, 2)));
        points.sort(Comparator.<Point>comparingInt(p -> p.y).reversed().thenComparing(Comparator.naturalOrder()));
        points.subList(2, 10).clear();
        points.removeIf(p -> p.x == 0);
        System.out.println(points);
        Map<String, Integer> counts = new HashMap<>();
        for (String word : "the quick brown fox jumps over the lazy dog and the cat of a man in a hat".split(" ")) {
            counts.merge(word, 1, Integer::sum);
        }
        System.out.println(counts + "\n" + new TreeMap<>(counts).firstEntry());
        Deque<Integer> deque = new ArrayDeque<>(Arrays.asList(1, 2));
        deque.push(0);
        System.out.println(deque.pollLast() + " " + deque);
        try {
            Collections.unmodifiableList(points).add(null);
        } catch (UnsupportedOperationException e) {
            System.out.println(e);
        }
    }
}
