// An initializer that throws leaves its class, and the subclasses, unusable.
public class FailedInitializer {
    static class Divides { static int x = 1 / Integer.parseInt("0"); }
    static class Child extends Divides { static int y = 2; }
    static class Asserts { static { if (true) throw new AssertionError("an Error passes unchanged"); } }

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (ExceptionInInitializerError error) {
            System.out.println(error + " from " + error.getCause());
        } catch (Error error) {
            System.out.println(error);
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 2; i++) {
            attempt(() -> Child.y++);
            attempt(() -> Divides.x++);
            attempt(() -> new Asserts());
        }
    }
}
