import java.util.ArrayList;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;

// For-each is an index over an array, and an Iterator over anything else.
public class ForEach {
    static class Countdown implements Iterable<Integer> {
        public Iterator<Integer> iterator() {
            System.out.print("iterator ");
            return new Iterator<Integer>() {
                int left = 2;
                public boolean hasNext() { System.out.print("hasNext "); return left > 0; }
                public Integer next() { System.out.print("next "); return left--; }
            };
        }
    }

    static void removeWhileIterating(String victim) {
        List<String> list = new ArrayList<>(Arrays.asList("a", "b", "c"));
        try {
            for (String each : list) if (each.equals(victim)) list.remove(each);
            System.out.println(list);
        } catch (ConcurrentModificationException e) {
            System.out.println(e + " " + list);
        }
    }

    public static void main(String[] args) {
        for (int each : new Countdown()) System.out.println(each);
        int[] array = {1, 2, 3};
        for (int each : array) {
            array = new int[0];
            System.out.println(each);
        }
        for (String victim : "a b c".split(" ")) removeWhileIterating(victim);
        List<Integer> numbers = new ArrayList<>(Arrays.asList(1, 2, 3, 4));
        for (Iterator<Integer> it = numbers.iterator(); it.hasNext(); ) if (it.next() % 2 == 0) it.remove();
        numbers.remove(Integer.valueOf(1));
        System.out.println(numbers);
    }
}
