// A class initializes only those superinterfaces that have instance code; an interface, none.
public class InterfaceOrder {
    interface Plain { int X = say("Plain"); }
    interface Top { int X = say("Top"); default void top() {} }
    interface Middle extends Top { int Y = say("Middle"); }
    interface Side { int Z = say("Side"); default void side() {} }
    interface Parent { int P = say("Parent"); default void parent() {} }
    interface Child extends Parent { int C = say("Child"); }
    static class Base { static { say("Base"); } }
    static class Both extends Base implements Plain, Middle, Side { static { say("Both"); } }

    static int say(String what) {
        System.out.println(what);
        return 0;
    }

    public static void main(String[] args) {
        new Both();
        say("then " + Child.C);
        say("then " + Both.Y);
    }
}
