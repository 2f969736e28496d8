import java.lang.reflect.*;

// Finding a member links its class; using one initializes it.
public class Reflection {
    static class Subject {
        static { System.out.println("Subject"); }
        static long total = 5;
        private final String name;
        private Subject(String name) { this.name = name; }
        protected double scale(long by, double factor) throws IllegalStateException { return by * factor; }
        static void fail() { throw new IllegalStateException("inside"); }
    }

    public static void main(String[] args) throws Exception {
        Class<?> type = Subject.class;
        Field total = type.getDeclaredField("total"), name = type.getDeclaredField("name");
        Method scale = type.getDeclaredMethod("scale", long.class, double.class);
        Constructor<?> constructor = type.getDeclaredConstructor(String.class);
        System.out.println(name + "\n" + scale + "\n" + constructor + "\n" + Modifier.toString(type.getModifiers()));
        total.set(null, total.getLong(null) + 1);
        AccessibleObject[] all = {name, constructor};
        for (AccessibleObject each : all) each.setAccessible(true);
        Object subject = constructor.newInstance("first");
        name.set(subject, "second");
        System.out.println(name.get(subject) + " " + total.get(null) + " " + scale.invoke(subject, 3, 1.5f));
        try {
            type.getDeclaredMethod("fail").invoke(null);
        } catch (InvocationTargetException e) {
            System.out.println(e + " from " + e.getCause());
        }
        try {
            type.getMethod("scale", long.class);
        } catch (NoSuchMethodException e) {
            System.out.println(e);
        }
    }
}
