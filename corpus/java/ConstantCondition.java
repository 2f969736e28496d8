// javac removes the branch of a constant condition, so nothing in it is ever resolved.
public class ConstantCondition {
    static class Flags {
        static final boolean DEBUG = false;
        static final boolean COMPUTED = Boolean.parseBoolean("false");
        static { System.out.println("Flags"); }
    }

    static class Debugger { static { System.out.println("Debugger"); } static void start() {} }

    public static void main(String[] args) {
        if (Flags.DEBUG) Debugger.start();
        System.out.println(Flags.DEBUG ? new Debugger() : "removed");
        assert Flags.COMPUTED : "assertions are disabled";
        if (Flags.COMPUTED) Debugger.start();
        System.out.println("tested");
    }
}
