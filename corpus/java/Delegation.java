import java.io.DataInputStream;
import java.io.InputStream;

// findClass is asked only for what the parent lacks, and also by the JVM, as classes are needed.
public class Delegation {
    public static class Base {}
    public static class Helper {}
    public static class Plugin extends Base { Object helper = new Helper(); }

    static class Finder extends ClassLoader {
        Finder(ClassLoader parent) { super(parent); }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            System.out.println("findClass " + name);
            try (InputStream in = Delegation.class.getResourceAsStream(name + ".class")) {
                if (in == null) return super.findClass(name);
                byte[] bytes = new byte[in.available()];
                new DataInputStream(in).readFully(bytes);
                return defineClass(null, bytes, 0, bytes.length);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader app = Delegation.class.getClassLoader();
        System.out.println(String.class.getClassLoader() + " " + app.getParent().getParent());
        System.out.println(new Finder(app).loadClass("Delegation$Plugin") == Plugin.class);
        Class<?> plugin = new Finder(null).loadClass("Delegation$Plugin");
        System.out.println("loaded");
        plugin.getConstructor().newInstance();
        try {
            Class.forName("Absent", true, plugin.getClassLoader());
        } catch (ClassNotFoundException e) {
            System.out.println(e);
        }
    }
}
