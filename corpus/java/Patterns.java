// Needs Java 25. A switch on patterns finds its case through a bootstrap method.
public class Patterns {
    sealed interface Term {}
    enum Unit implements Term { ZERO, ONE }
    record Sum(Term left, Term right) implements Term {}
    record Fails(int value) { public int value() { throw new IllegalStateException("accessor"); } }

    static int value(Term term) {
        return switch (term) {
            case Unit.ZERO -> 0;
            case Unit.ONE -> 1;
            case Sum(Term left, Term right) -> value(left) + value(right);
        };
    }

    static String describe(Object object) {
        return switch (object) {
            case null -> "null";
            case Integer i when i > 9 -> "large";
            case Integer _, Long _ -> "whole";
            case String s -> switch (s) { case "a" -> "the letter"; case String other -> other; };
            case Unit unit -> switch (unit) { case ONE -> "one"; case Unit other -> other.name(); };
            case int[] array -> array.length + " ints";
            case Fails(int value) -> "never";
            default -> "something";
        };
    }

    public static void main(String[] args) {
        System.out.println(value(new Sum(Unit.ONE, new Sum(Unit.ZERO, Unit.ONE))));
        try {
            for (Object each : new Object[] {null, 10, 1, 2L, "a", "b", Unit.ONE, Unit.ZERO, new int[2], 1.0, new Fails(0)}) {
                System.out.println(describe(each));
            }
        } catch (MatchException e) {
            System.out.println(e);
        }
    }
}
