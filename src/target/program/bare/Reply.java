package classcheck;

/**
 * Prints the lines of output.rs with nothing but println. It cannot join strings, so each piece of
 * a line is a line itself, and an empty one follows the last.
 */
final class Reply {
    private static final String[] DIGITS = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
    private static int steps;

    static void start() {}

    static void finish() {
        line("finished");
    }

    static void ok() {
        step(null);
    }

    static void step(Object thrown) {
        put("step ");
        number(++steps);
        put(thrown == null ? ": ok" : ": throws ");
        line(thrown == null ? null : name(thrown));
    }

    static void put(String piece) {
        System.out.println(piece);
    }

    static void line(String last) {
        if (last != null) {
            put(last);
        }
        put("");
    }

    static void number(long value) {
        if (value < 0) {
            put("-");
        }
        digits(value < 0 ? value : -value);
    }

    private static void digits(long negated) {
        if (negated <= -10) {
            digits(negated / 10);
        }
        put(DIGITS[(int) -(negated % 10)]);
    }

    /** The common classes come first, so that a library that lacks a rare one fails only there. */
    static String name(Object thrown) {
        if (thrown instanceof RuntimeException) {
            if (thrown instanceof NullPointerException) return "java.lang.NullPointerException";
            if (thrown instanceof ArithmeticException) return "java.lang.ArithmeticException";
            if (thrown instanceof ArrayIndexOutOfBoundsException) return "java.lang.ArrayIndexOutOfBoundsException";
            if (thrown instanceof ClassCastException) return "java.lang.ClassCastException";
            if (thrown instanceof NegativeArraySizeException) return "java.lang.NegativeArraySizeException";
            if (thrown instanceof ArrayStoreException) return "java.lang.ArrayStoreException";
            if (thrown instanceof IllegalStateException) return "java.lang.IllegalStateException";
            if (thrown instanceof IllegalMonitorStateException) return "java.lang.IllegalMonitorStateException";
            return "java.lang.RuntimeException";
        }
        if (thrown instanceof IncompatibleClassChangeError) {
            if (thrown instanceof NoSuchMethodError) return "java.lang.NoSuchMethodError";
            if (thrown instanceof NoSuchFieldError) return "java.lang.NoSuchFieldError";
            if (thrown instanceof AbstractMethodError) return "java.lang.AbstractMethodError";
            if (thrown instanceof IllegalAccessError) return "java.lang.IllegalAccessError";
            if (thrown instanceof InstantiationError) return "java.lang.InstantiationError";
            return "java.lang.IncompatibleClassChangeError";
        }
        if (thrown instanceof ClassFormatError) {
            if (thrown instanceof UnsupportedClassVersionError) return "java.lang.UnsupportedClassVersionError";
            return "java.lang.ClassFormatError";
        }
        if (thrown instanceof LinkageError) {
            if (thrown instanceof NoClassDefFoundError) return "java.lang.NoClassDefFoundError";
            if (thrown instanceof ExceptionInInitializerError) return "java.lang.ExceptionInInitializerError";
            if (thrown instanceof VerifyError) return "java.lang.VerifyError";
            if (thrown instanceof UnsatisfiedLinkError) return "java.lang.UnsatisfiedLinkError";
            if (thrown instanceof ClassCircularityError) return "java.lang.ClassCircularityError";
            if (thrown instanceof BootstrapMethodError) return "java.lang.BootstrapMethodError";
            return "java.lang.LinkageError";
        }
        if (thrown instanceof Error) return "java.lang.Error";
        if (thrown instanceof Exception) return "java.lang.Exception";
        return "java.lang.Throwable";
    }
}
