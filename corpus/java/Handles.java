import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;

// A method handle initializes its class when it is invoked, and converts only as it is told to.
public class Handles {
    static class Target {
        static { System.out.println("Target"); }
        int field = 4;
        static long add(long a, int b) { return a + b; }
        String who() { return "Target"; }
    }

    static class Derived extends Target {
        @Override String who() { return "Derived"; }
        static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle add = lookup.findStatic(Target.class, "add", methodType(long.class, long.class, int.class));
        System.out.println(add);
        System.out.println((long) add.invokeExact(1L, 2) + " " + add.invoke(3, 'a') + " " + add.invokeWithArguments(5, 6));
        try {
            add.invokeExact(1, 2);
        } catch (WrongMethodTypeException e) {
            System.out.println("inexact");
        }
        Object derived = lookup.findConstructor(Derived.class, methodType(void.class)).invoke();
        MethodType text = methodType(String.class);
        System.out.println(lookup.findVirtual(Target.class, "who", text).bindTo(derived).invoke());
        System.out.println(Derived.lookup().findSpecial(Target.class, "who", text, Derived.class).invoke(derived));
        MethodHandle field = lookup.findGetter(Target.class, "field", int.class);
        MethodHandle both = MethodHandles.filterArguments(MethodHandles.insertArguments(add, 0, 10L), 0, field);
        MutableCallSite site = new MutableCallSite(both);
        MethodHandle invoker = site.dynamicInvoker();
        System.out.println(invoker.type() + " " + invoker.invoke(derived));
        site.setTarget(MethodHandles.dropArguments(MethodHandles.constant(long.class, 7), 0, Target.class));
        System.out.println(invoker.invoke(derived));
        long[] array = {1, 2};
        MethodHandles.arrayElementSetter(long[].class).invoke(array, 1, 9);
        MethodHandle element = MethodHandles.arrayElementGetter(long[].class);
        System.out.println(element.invoke(array, 1) + " " + element.type().erase());
        MethodHandle zero = MethodHandles.dropArguments(MethodHandles.constant(long.class, 0), 0, Exception.class);
        System.out.println(MethodHandles.catchException(element, RuntimeException.class, zero).invoke(array, 2));
        System.out.println(MethodHandles.foldArguments(MethodHandles.dropArguments(add, 1, long[].class), element).invoke(array, 1));
        System.out.println(element.asSpreader(int[].class, 1).asCollector(int[].class, 1).invoke(array, 0));
    }
}
