import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

// A loader that defines a class itself makes another class of the same name, with its own statics.
public class CustomLoader {
    public static class Counter implements Runnable {
        static int count;
        static { System.out.println("Counter is initialized"); }
        public void run() { System.out.println("count " + ++count); }
    }

    static class ChildFirst extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.endsWith("$Counter")) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
                ByteArrayOutputStream out = new ByteArrayOutputStream();
                byte[] buffer = new byte[100];
                for (int count; (count = in.read(buffer)) != -1; ) out.write(buffer, 0, count);
                return defineClass(name, out.toByteArray(), 0, out.size());
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        new Counter().run();
        ClassLoader loader = new ChildFirst();
        Class<?> other = loader.loadClass(Counter.class.getName());
        System.out.println(other + " " + (other == Counter.class) + " " + (other.getClassLoader() == loader));
        System.out.println(other == loader.loadClass(other.getName()));
        Object counter = other.getConstructor().newInstance();
        ((Runnable) counter).run();
        System.out.println(counter instanceof Counter);
        try {
            ((Counter) counter).run();
        } catch (ClassCastException e) {
            System.out.println("a Counter is no Counter");
        }
    }
}
