// finally, try-with-resources, causes, and the trace of an exception that ends the program.
public class Exceptions {
    static class Resource implements AutoCloseable {
        final String name;
        Resource(String name) { this.name = name; }
        public void close() { throw new IllegalStateException("closing " + name); }
    }

    static class Failure extends RuntimeException {
        Failure(Throwable cause) { super(cause); }
    }

    @SuppressWarnings("finally")
    static int overridden() {
        try {
            throw new Error();
        } finally {
            return 2;
        }
    }

    static int saved() {
        int x = 1;
        try {
            return x;
        } finally {
            x = 3;
        }
    }

    static void fail() { throw new UnsupportedOperationException("the cause"); }

    public static void main(String[] args) {
        System.out.println(overridden() + " " + saved());
        try (Resource a = new Resource("a"); Resource b = new Resource("b")) {
            fail();
        } catch (RuntimeException e) {
            for (Throwable each : e.getSuppressed()) System.out.println(e.getMessage() + " suppresses " + each);
        }
        try {
            fail();
        } catch (RuntimeException e) {
            throw new Failure(e);
        }
    }
}
