import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Defines and links classes without initializing them, on Java 8 or later. For each it prints a
 * line of three fields with tabs between: the name, "ok" or the error's class, and the message.
 *
 * <pre>
 * Link jars THREADS JAR...   every class of the jars, in one loader
 * Link platform THREADS      the platform classes named on standard input; needs -Xverify:all
 * Link damaged JAR...        each name, length and class file on standard input, in a fresh
 *                            loader in which it replaces its namesake in the jars
 * </pre>
 */
public final class Link {
    private static final ClassLoader PLATFORM = ClassLoader.getSystemClassLoader().getParent();
    private static final MethodHandles.Lookup LOOKUP = trustedLookup();
    private static final int HANG_MILLISECONDS = 30_000;

    public static void main(String[] arguments) throws Exception {
        List<String> rest = Arrays.asList(arguments).subList(1, arguments.length);
        PrintStream out = new PrintStream(
                new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)), false, "UTF-8");
        if (arguments[0].equals("jars")) {
            List<String> jars = rest.subList(1, rest.size());
            linkAll(classesOf(jars), loaderOf(jars), rest.get(0), out);
        } else if (arguments[0].equals("platform")) {
            BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
            List<String> names = in.lines().collect(Collectors.toList());
            linkAll(names, ClassLoader.getSystemClassLoader(), rest.get(0), out);
        } else {
            linkDamaged(loaderOf(rest), out);
        }
        out.flush();
    }

    private static void linkAll(List<String> names, ClassLoader loader, String threads, PrintStream out)
            throws Exception {
        new ForkJoinPool(Integer.parseInt(threads))
                .submit(() -> names.parallelStream().map(name -> link(name, loader))
                        .collect(Collectors.toList()))
                .get().forEach(out::println);
    }

    private static void linkDamaged(URLClassLoader jars, PrintStream out) throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        Map<String, byte[]> originals = new HashMap<>();
        Timer watchdog = new Timer(true);
        while (true) {
            String name;
            try {
                name = in.readUTF();
            } catch (EOFException end) {
                return;
            }
            byte[] damaged = new byte[in.readInt()];
            in.readFully(damaged);
            ClassLoader loader = new ClassLoader(PLATFORM) {
                @Override
                protected Class<?> findClass(String wanted) throws ClassNotFoundException {
                    String path = wanted.replace('.', '/');
                    byte[] bytes = path.equals(name)
                            ? damaged : originals.computeIfAbsent(path, it -> read(jars, it));
                    if (bytes == null) {
                        throw new ClassNotFoundException(wanted);
                    }
                    return defineClass(wanted, bytes, 0, bytes.length);
                }
            };
            TimerTask halt = new TimerTask() {
                @Override
                public void run() {
                    Runtime.getRuntime().halt(1);
                }
            };
            watchdog.schedule(halt, HANG_MILLISECONDS);
            out.println(link(name, loader));
            out.flush();
            halt.cancel();
        }
    }

    private static String link(String name, ClassLoader loader) {
        Throwable error;
        try {
            // Resolving a field links its class, and asks the loader for nothing else.
            Class<?> loaded = Class.forName(name.replace('/', '.'), false, loader);
            LOOKUP.findStaticGetter(loaded, "no such field", int.class);
            error = null;
        } catch (NoSuchFieldException linked) {
            error = null;
        } catch (IllegalAccessException wrapped) {
            error = wrapped.getCause() == null ? wrapped : wrapped.getCause();
        } catch (Throwable thrown) {
            error = thrown;
        }
        if (error == null) {
            return name + "\tok\t";
        }
        String message = String.valueOf(error.getMessage());
        return name + "\t" + error.getClass().getName() + "\t" + message.replaceAll("\\p{Cntrl}", " ");
    }

    private static List<String> classesOf(List<String> jars) throws IOException {
        Set<String> names = new LinkedHashSet<>();
        for (String jar : jars) {
            try (ZipFile zip = new ZipFile(jar)) {
                for (ZipEntry entry : Collections.list(zip.entries())) {
                    String path = entry.getName();
                    if (path.endsWith(".class") && !path.startsWith("META-INF/")
                            && !path.endsWith("module-info.class")) {
                        names.add(path.substring(0, path.length() - ".class".length()));
                    }
                }
            }
        }
        return new ArrayList<>(names);
    }

    private static URLClassLoader loaderOf(List<String> jars) throws IOException {
        URL[] urls = new URL[jars.size()];
        for (int i = 0; i < urls.length; i++) {
            // As for -cp, a manifest's Class-Path is relative to where a link leads.
            urls[i] = new File(jars.get(i)).getCanonicalFile().toURI().toURL();
        }
        return new URLClassLoader(urls, PLATFORM);
    }

    private static byte[] read(URLClassLoader jars, String name) {
        URL url = jars.findResource(name + ".class");
        if (url == null) {
            return null;
        }
        try (InputStream in = url.openStream()) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] buffer = new byte[8192];
            for (int count; (count = in.read(buffer)) > 0; ) {
                bytes.write(buffer, 0, count);
            }
            return bytes.toByteArray();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The lookup that has access to every class of every module. */
    private static MethodHandles.Lookup trustedLookup() {
        try {
            MethodHandles.lookup();
            Field instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            sun.misc.Unsafe unsafe = (sun.misc.Unsafe) instance.get(null);
            Field field = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
            return (MethodHandles.Lookup) unsafe.getObject(
                    unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field));
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
