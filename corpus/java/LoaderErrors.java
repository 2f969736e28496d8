import java.io.DataInputStream;
import java.io.InputStream;

// What goes wrong in a loader: missing classes, bad bytes, and names that may not be defined.
public class LoaderErrors {
    public static class Missing {}
    public static class Needs implements Runnable { public void run() { new Missing(); } }

    static class Definer extends ClassLoader {
        Definer() { super(null); }
        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }
    }

    static void attempt(Definer loader, String name, byte[] bytes) {
        try {
            System.out.println(loader.define(name, bytes));
        } catch (LinkageError | SecurityException e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        InputStream in = ClassLoader.getSystemResourceAsStream("LoaderErrors$Needs.class");
        byte[] bytes = new byte[in.available()];
        new DataInputStream(in).readFully(bytes);
        Definer loader = new Definer();
        attempt(loader, "LoaderErrors$Needs", java.util.Arrays.copyOf(bytes, 20));
        attempt(loader, "Another", bytes);
        attempt(loader, "java.lang.Needs", bytes);
        attempt(loader, "LoaderErrors$Needs", bytes);
        attempt(loader, "LoaderErrors$Needs", bytes);
        Runnable needs = (Runnable) loader.loadClass("LoaderErrors$Needs").getConstructor().newInstance();
        for (int round = 0; round < 2; round++) {
            try {
                needs.run();
            } catch (NoClassDefFoundError e) {
                System.out.println(e + " from " + e.getCause());
            }
        }
    }
}
