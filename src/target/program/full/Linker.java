package classcheck;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** In place of the driver's, for steps that call nothing but the public classes of lower.rs. */
final class Linker {
    static void warmUp() throws Throwable {}

    static void link(Class<?> type) throws Throwable {}

    static Object find(Class<?> type, String name) {
        try {
            return type.getMethod(name);
        } catch (NoSuchMethodException absent) {
            throw new NoSuchMethodError();
        }
    }

    static void call(Class<?> type, Object method) throws Throwable {
        try {
            ((Method) method).invoke(null);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
