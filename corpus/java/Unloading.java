import java.io.DataInputStream;
import java.io.InputStream;
import java.lang.ref.WeakReference;

// A loader and its classes stay while an instance is reachable, and no longer (JLS 12.7).
public class Unloading {
    public static class Plugin {}

    static class Once extends ClassLoader {
        Class<?> define(String name) throws Exception {
            InputStream in = getResourceAsStream(name + ".class");
            byte[] bytes = new byte[in.available()];
            new DataInputStream(in).readFully(bytes);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static Object instance;

    static WeakReference<ClassLoader> load() throws Exception {
        Once loader = new Once();
        instance = loader.define("Unloading$Plugin").getConstructor().newInstance();
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        WeakReference<ClassLoader> loader = load();
        System.gc();
        System.out.println("with an instance: " + (loader.get() != null));
        instance = null;
        System.gc();
        System.out.println("without: " + (loader.get() != null));
    }
}
