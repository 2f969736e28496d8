import java.util.function.*;

// A lambda's class is made at its first evaluation, and a method reference initializes nothing.
public class Lambdas {
    static class Target {
        static { System.out.println("Target"); }
        static int twice(int x) { return 2 * x; }
    }

    interface WithDefault {
        int X = Target.twice(0);
        long f(long a, double b);
        default long g() { return f(1, 2); }
    }

    static Runnable constant() { return () -> {}; }

    public static void main(String[] args) {
        Function<Integer, Integer> twice = Target::twice;
        System.out.println("referred to");
        System.out.println(twice.andThen(x -> x + 1).compose((String s) -> s.length()).apply("abc"));
        long wide = 1L << 40;
        double real = 0.5;
        WithDefault captures = (a, b) -> wide + a + (long) (b / real);
        System.out.println(captures.g() + " " + captures.getClass().isSynthetic());
        System.out.println(constant() == constant());
        Supplier<StringBuilder> make = StringBuilder::new;
        IntFunction<int[]> array = int[]::new;
        BiPredicate<String, String> starts = String::startsWith;
        ToLongFunction<String> length = String::length;
        Supplier<String> bound = "text"::toUpperCase;
        System.out.println(make.get().append(array.apply(3).length).append(starts.negate().test("ab", "a"))
                .append(length.applyAsLong("four")).append(bound.get()));
        Object marked = (Runnable & java.io.Serializable & Cloneable) () -> {};
        System.out.println(marked instanceof java.io.Serializable && marked instanceof Cloneable);
    }
}
