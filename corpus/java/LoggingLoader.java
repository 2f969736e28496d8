import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;

// The JVM asks a class's own loader for every name in it, once, and remembers only LinkageErrors.
public class LoggingLoader extends ClassLoader {
    public static class Refused {}
    public static class Broken {}

    public static class Plugin implements Runnable {
        public void run() {
            Runnable[] uses = {() -> new Refused(), () -> new Broken()};
            for (int i = 0; i < 4; i++) {
                try {
                    uses[i % 2].run();
                } catch (Throwable e) {
                    System.out.println(i + ": " + e.getMessage());
                }
            }
        }
    }

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
        System.out.println("asked for " + name);
        if (name.endsWith("$Refused")) throw new IllegalStateException("refused");
        if (name.endsWith("$Broken")) throw new ClassFormatError("broken");
        if (!name.endsWith("$Plugin")) return super.loadClass(name);
        try (InputStream in = getResource(name + ".class").openStream()) {
            byte[] bytes = new byte[in.available()];
            new DataInputStream(in).readFully(bytes);
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    public static void main(String[] args) throws Exception {
        ((Runnable) new LoggingLoader().loadClass("LoggingLoader$Plugin").getConstructor().newInstance()).run();
    }
}
