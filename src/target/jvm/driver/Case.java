package classcheck;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Takes the steps of one case, in fresh loaders. case/mod.rs says what each step means. */
final class Case {
    static final Character DONE = '.';
    static final Character DEADLOCKED = '#';
    private static final int APP = 2;

    private final Request request;
    /** By id. Nothing else in the driver holds a loader strongly between steps. */
    private final ClassLoader[] loaders;
    private final List<WeakReference<Loader>> made = new ArrayList<>();

    Case(Request request) throws IOException {
        this.request = request;
        loaders = new ClassLoader[APP + request.count()];
        loaders[1] = Loader.PLATFORM;
        for (int id = APP; id < loaders.length; id++) {
            makeLoader(id, new Shelf(request));
        }
        for (int id = APP; id < loaders.length; id++) {
            own(id).bindImports(loaders);
        }
    }

    private void makeLoader(int id, Shelf shelf) {
        loaders[id] = new Loader(id, shelf, loaders[shelf.parent]);
        made.add(new WeakReference<>(own(id)));
    }

    private Loader own(int id) {
        return (Loader) loaders[id];
    }

    void run() throws IOException {
        Probe.slots = new Object[Probe.SLOTS];
        Thread.currentThread().setContextClassLoader(loaders[APP]);
        int left = request.count();
        while (left > 0 && nextStep()) {
            left--;
        }
        for (WeakReference<Loader> reference : made) {
            Loader loader = reference.get();
            if (loader != null && loader.shelf.urls.length > 0) {
                loader.close();
            }
        }
        for (int id = APP; id < loaders.length; id++) {
            own(id).shelf.clear();
        }
    }

    /** Takes a step in a frame of its own, so that its outcome pins nothing afterwards. */
    private boolean nextStep() throws IOException {
        int tag = request.u1();
        Operand[] operands = new Operand[request.count()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = new Operand(request);
        }
        Object outcome;
        try {
            outcome = take(tag, operands);
        } catch (Throwable thrown) {
            outcome = thrown;
        }
        Reply.step(outcome);
        return !(outcome instanceof Object[]
            && Arrays.asList((Object[]) outcome).contains(DEADLOCKED));
    }

    /** A loader, a class and a method; a step ignores those that it has no use for. */
    private static final class Operand {
        final int loader;
        final String name;
        final String method;

        Operand(Request request) {
            loader = request.u1();
            name = request.name();
            method = request.string();
        }
    }

    private Object take(int tag, Operand[] operands) throws Throwable {
        if (tag == '*') {
            return threads(operands);
        }
        Operand first = operands[0];
        switch (tag) {
            case 'L':
                return load(first);
            case 'K':
                link(first);
                return DONE;
            case 'I':
                Class.forName(first.name, true, loaders[first.loader]);
                return DONE;
            case 'C':
                Class<?> type = link(first);
                Linker.call(type, Linker.find(type, first.method));
                return DONE;
            case 'D':
                if (first.loader < APP) {
                    throw new ClassNotFoundException(first.name);
                }
                return own(first.loader).define(first.name);
            case 'S':
                if (first.loader >= APP) {
                    own(first.loader).shelf.supplied.add(first.name);
                }
                return DONE;
            case '=':
                return load(first) == load(operands[1]) ? 'y' : 'n';
            case 'X':
                Thread.currentThread().setContextClassLoader(loaders[first.loader]);
                return DONE;
            case 'R':
                WeakReference<?> old = renew(first.loader);
                System.gc();
                return old.get() == null ? 'u' : 'k';
            default:
                throw new AssertionError(tag);
        }
    }

    private Class<?> load(Operand operand) throws ClassNotFoundException {
        if (operand.name.equals(Probe.class.getName())) {
            return Probe.class;
        }
        return Class.forName(operand.name, false, loaders[operand.loader]);
    }

    private Class<?> link(Operand operand) throws Throwable {
        Class<?> type = load(operand);
        Linker.link(type);
        return type;
    }

    private WeakReference<?> renew(int id) {
        WeakReference<?> old = new WeakReference<>(loaders[id]);
        makeLoader(id, own(id).shelf);
        own(id).bindImports(loaders);
        return old;
    }

    private Object[] threads(Operand[] calls) throws Throwable {
        Race race = new Race(calls.length);
        for (Operand call : calls) {
            Class<?> type = link(call);
            race.enter(type, Linker.find(type, call.method));
        }
        return race.run();
    }
}
