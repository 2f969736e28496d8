import java.util.Arrays;
import java.util.EnumMap;

// The constants of an enum class are made by its initializer, before its other static fields.
public class Enums {
    enum Operation {
        PLUS("+") { int apply(int a, int b) { return a + b; } },
        TIMES("*") { int apply(int a, int b) { return a * b; } };

        static { System.out.println("static block, after " + Arrays.toString(values())); }
        final String sign;

        Operation(String sign) {
            this.sign = sign;
            System.out.println("constructs " + name() + " " + ordinal());
        }

        abstract int apply(int a, int b);
    }

    public static void main(String[] args) {
        System.out.println(Operation.class.isEnum());
        EnumMap<Operation, Integer> results = new EnumMap<>(Operation.class);
        for (String name : new String[] {"TIMES", "PLUS", "MINUS"}) {
            try {
                Operation operation = Operation.valueOf(name);
                results.put(operation, operation.apply(6, 7));
                switch (operation) {
                    case PLUS: System.out.println(operation.getClass() + " of " + operation.getDeclaringClass()); break;
                    default: System.out.println(operation.sign + " " + operation.compareTo(Operation.PLUS));
                }
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
        System.out.println(results + " " + (Operation.values() == Operation.values()));
    }
}
