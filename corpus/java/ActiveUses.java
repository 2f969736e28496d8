// Each active use initializes its class, once (JVMS 5.5).
public class ActiveUses {
    static class Made { static { say("Made"); } }
    static class Read { static int x = say("Read"); }
    static class Written { static int x; static { say("Written"); } }
    static class Called { static { say("Called"); } static void f() {} }
    static class Named { static { say("Named"); } }
    static class Base { static { say("Base"); } }
    static class Derived extends Base { static { say("Derived"); } }

    static { say("ActiveUses"); }

    static int say(String what) {
        System.out.println(what);
        return 1;
    }

    public static void main(String[] args) throws Exception {
        for (int round = 1; round <= 2; round++) {
            say("round " + round);
            new Made();
            Written.x = Read.x;
            Called.f();
            Class.forName("ActiveUses$Named");
            new Derived();
        }
    }
}
