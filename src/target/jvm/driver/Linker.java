package classcheck;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;

/**
 * Links and calls through method handles. Core reflection would load the classes in every member's
 * signature, and a lookup that checks access would load nest hosts.
 */
final class Linker {
    private static final MethodType NO_ARGUMENTS = MethodType.methodType(void.class);
    private static MethodHandles.Lookup trusted;

    /** Takes the path of a call once, so that the first case does not pay for it. */
    static void warmUp() throws Throwable {
        Field field = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        field.setAccessible(true);
        trusted = (MethodHandles.Lookup) field.get(null);
        link(Probe.class);
        call(Probe.class, find(Probe.class, "pause"));
    }

    /** Looking for a field links its class first, and initializes nothing. */
    static void link(Class<?> type) throws Throwable {
        try {
            trusted.findStaticGetter(type, "no;field", int.class);
        } catch (NoSuchFieldException linked) {
            return;
        } catch (IllegalAccessException failed) {
            throw failed.getCause() == null ? failed : failed.getCause();
        }
    }

    /** The static method of this name that a linked class declares, or null. */
    static Object find(Class<?> type, String name) {
        try {
            MethodHandle method = trusted.findStatic(type, name, NO_ARGUMENTS);
            return trusted.revealDirect(method).getDeclaringClass() == type ? method : null;
        } catch (NoSuchMethodException | IllegalAccessException absent) {
            return null;
        }
    }

    static void call(Class<?> type, Object method) throws Throwable {
        if (method == null) {
            throw new NoSuchMethodError();
        }
        Class.forName(type.getName(), true, type.getClassLoader());
        ((MethodHandle) method).invokeExact();
    }
}
