import java.lang.invoke.*;
import java.lang.runtime.ObjectMethods;
import java.util.*;

/** Each argument names a request that must end in a refusal, and not in a crash of the host. */
public class Hostile extends ClassLoader {
    /** Uses up most of the heap at little cost to the host: class files count even if they are refused. */
    void waste() {
        byte[] bytes = new byte[1 << 20];
        for (int count = 0; count < 124; count++) {
            try {
                defineClass("Absent", bytes, 0, bytes.length);
            } catch (ClassFormatError expected) {
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        switch (args[0]) {
            case "getter" -> {
                MethodType type = MethodType.methodType(int.class, Object[].class);
                Object site = ObjectMethods.bootstrap(MethodHandles.lookup(), "hashCode", type, Object[].class, "x",
                        MethodHandles.arrayElementGetter(Object[].class));
                ((CallSite) site).getTarget().invoke(new Object[1]);
            }
            case "lookup" -> MethodHandles.privateLookupIn(CallSite.class, MethodHandles.lookup());
            case "descriptor" -> MethodType.fromMethodDescriptorString("I", null);
            default -> exhaust(args[0]);
        }
    }

    static void exhaust(String how) throws Throwable {
        new Hostile().waste();
        String big = "x".repeat(1 << 20);
        Object[] many = Collections.nCopies(1 << 17, big).toArray();
        List<Object> kept = new ArrayList<>();
        switch (how) {
            case "concat" -> StringConcatFactory
                    .makeConcatWithConstants(MethodHandles.lookup(), "all", MethodType.methodType(String.class),
                            "\2".repeat(many.length), many)
                    .getTarget().invoke();
            case "join" -> String.join(big, Collections.nCopies(1 << 17, ""));
            case "deepToString" -> Arrays.deepToString(many);
            case "replace" -> big.repeat(8).replace("x", "y".repeat(64));
            case "replaceAll" -> big.replaceAll("^.*", "$0".repeat(1 << 17));
            case "toCharArray" -> big.repeat(8).toCharArray();
            case "String" -> { while (true) kept.add(new String(big)); }
            case "StringBuilder" -> { while (true) kept.add(new StringBuilder(big)); }
            case "Thread" -> { while (true) kept.add(new Thread(big)); }
        }
    }
}
