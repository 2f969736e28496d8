package classcheck;

import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** A loader of a case. The numbered steps are those of case/loader.rs. */
final class Loader extends URLClassLoader {
    static final ClassLoader PLATFORM = ClassLoader.getSystemClassLoader().getParent();

    /** One lock for all loaders, since imports may form cycles. No code of a case runs under it. */
    private static final Object LOCK = new Object();
    /** Names that the platform loader lacks. It takes long to find that out. */
    private static final Set<String> NOT_BUILT_IN = new HashSet<>();

    static {
        // Or else the JVM would lock each loader as well.
        registerAsParallelCapable();
    }

    final Shelf shelf;
    private final int id;
    private final Map<String, Loader> exporters = new HashMap<>();
    private final Set<String> thrownFor = new HashSet<>();

    Loader(int id, Shelf shelf, ClassLoader parent) {
        super(shelf.urls, parent);
        this.id = id;
        this.shelf = shelf;
    }

    /** The probe, which the real application loader defines, counts as the bootstrap loader's. */
    static int idOf(ClassLoader loader) {
        return loader instanceof Loader ? ((Loader) loader).id : loader == PLATFORM ? 1 : 0;
    }

    void bindImports(ClassLoader[] loaders) {
        for (Map.Entry<String, Integer> imported : shelf.imports.entrySet()) {
            exporters.put(imported.getKey(), (Loader) loaders[imported.getValue()]);
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (LOCK) {
            return answer(name, true);
        }
    }

    /** Steps 1 and 2. */
    private Class<?> answer(String name, boolean mayImport) throws ClassNotFoundException {
        if (name.equals(Probe.class.getName())) {
            return Probe.class;
        }
        String quirk = shelf.quirks.get(name);
        switch (quirk == null ? ' ' : quirk.charAt(0)) {
            case 'N':
                return null;
            case 'T':
                throw new IllegalStateException();
            case '1':
                if (thrownFor.add(name)) {
                    throw new IllegalStateException();
                }
                return search(name, mayImport);
            case 'A':
                return search(quirk.substring(1), mayImport);
            case '2':
                findClass(name);
                return findClass(name);
            default:
                return search(name, mayImport);
        }
    }

    /** Steps 3 to 5. */
    private Class<?> search(String name, boolean mayImport) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        if (mayImport && !exporters.isEmpty()) {
            Loader exporter = exporters.get(name.substring(0, Math.max(name.lastIndexOf('.'), 0)));
            if (exporter != null) {
                return exporter.answer(name, false);
            }
        }
        try {
            return shelf.childFirst ? findClass(name) : askParent(name);
        } catch (ClassNotFoundException absent) {
            return shelf.childFirst ? askParent(name) : findClass(name);
        }
    }

    private Class<?> askParent(String name) throws ClassNotFoundException {
        ClassLoader parent = getParent();
        if (parent instanceof Loader) {
            return ((Loader) parent).answer(name, true);
        }
        if (NOT_BUILT_IN.contains(name)) {
            throw new ClassNotFoundException(name);
        }
        if (parent == null) {
            return Class.forName(name, false, null);
        }
        try {
            return parent.loadClass(name);
        } catch (ClassNotFoundException absent) {
            NOT_BUILT_IN.add(name);
            throw absent;
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        return define(name, shelf.find(name, false));
    }

    /** Defines a class file of this loader, late or not. */
    Class<?> define(String name) throws ClassNotFoundException {
        Shelf.Entry visible = shelf.find(name, false);
        return define(name, visible != null ? visible : shelf.find(name, true));
    }

    private Class<?> define(String name, Shelf.Entry entry) throws ClassNotFoundException {
        if (entry == null) {
            throw new ClassNotFoundException(name);
        }
        if (entry.onDisk) {
            return super.findClass(name);
        }
        return defineClass(name, entry.bytes, 0, entry.bytes.length);
    }
}
