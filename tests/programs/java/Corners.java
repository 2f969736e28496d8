import java.io.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Corners of the library, in which it must print what HotSpot prints. */
public class Corners {
    interface Source { Object get(); }

    static class NoDefault { NoDefault(int unused) {} }

    static class Outer { static class Inner {} }

    /** Defines every class of this program itself, and says so. */
    static class Loud extends ClassLoader {
        Loud() { super(null); }

        protected Class<?> findClass(String name) throws ClassNotFoundException {
            System.out.println("finding " + name);
            try {
                InputStream in = Corners.class.getResourceAsStream(name + ".class");
                byte[] bytes = new byte[in.available()];
                new DataInputStream(in).readFully(bytes);
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name);
            }
        }
    }

    static class Sized extends AbstractList<Integer> {
        final int size;
        Sized(int size) { this.size = size; }
        public int size() { return size; }
        public Integer get(int at) { return at; }
        public void add(int at, Integer value) {}
    }

    static void show(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e.getClass().getName());
        }
    }

    static Class<?>[] ints(int count) {
        return Collections.nCopies(count, int.class).toArray(new Class<?>[0]);
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> type : new Class<?>[] {NoDefault.class, Source.class, int[].class}) {
            try {
                type.newInstance();
            } catch (InstantiationException e) {
                System.out.println(e + " from " + e.getCause());
            }
        }
        show(() -> new Loud().loadClass("Corners$Outer$Inner").getSimpleName());
        show(() -> Boolean.toString(true) == "true" && Boolean.FALSE.toString() == "false");

        // The result is short, however long the replacement is.
        String text = String.join("", Collections.nCopies(500, "0123456789012345678901234567890123456789"));
        show(() -> text.concat(text).replace("x", text.concat(text)).length());

        MethodHandle identity = MethodHandles.identity(int.class);
        show(() -> MethodType.methodType(void.class, ints(255)).parameterCount());
        show(() -> MethodType.methodType(void.class, ints(256)).parameterCount());
        show(() -> MethodHandles.dropArguments(identity, 0, ints(255)).type().parameterCount());
        show(() -> MethodHandles.dropArguments(identity, 0, void.class).type());

        MethodHandle ints = MethodHandles.lookup().unreflect(Corners.class.getDeclaredMethod("ints", int.class));
        show(() -> LambdaMetafactory.metafactory(MethodHandles.lookup(), "get", MethodType.methodType(Source.class),
                MethodType.methodType(Object.class), ints, MethodType.methodType(Object.class, int.class)) != null);

        show(() -> new Sized(Integer.MAX_VALUE).subList(0, Integer.MAX_VALUE).size());
        show(() -> Collections.binarySearch(new Sized(-1), 0));
        show(() -> {
            ListIterator<Integer> end = new Sized(Integer.MAX_VALUE).listIterator(Integer.MAX_VALUE);
            end.add(0);
            return end.previousIndex();
        });
        for (String name : new String[] {"", "[", "[L", "[L;", "[V"}) show(() -> Class.forName(name));
    }
}
