// Static fields and blocks run in textual order, and then those of each instance.
public class StaticOrder {
    static class Base {
        static int a = say("Base.a");
        static { say("Base static block"); }
        int b = say("Base.b");
        { say("Base instance block"); }
        Base() { say("Base(), which sees " + peek()); }
        int peek() { return -1; }
    }

    static class Derived extends Base {
        static { say("Derived static block"); }
        static int c = say("Derived.c");
        int d = say("Derived.d");
        Derived() { this(0); say("Derived()"); }
        Derived(int unused) { say("Derived(int), which sees " + peek()); }
        @Override int peek() { return d; }
    }

    static int count;

    static int say(String what) {
        System.out.println(++count + " " + what);
        return count;
    }

    public static void main(String[] args) {
        new Derived();
        new Derived();
    }
}
