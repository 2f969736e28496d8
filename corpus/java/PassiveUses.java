// None of these uses initializes the class that it names.
public class PassiveUses {
    static class Base { static int inherited = 7; static { System.out.println("Base"); } }
    static class Quiet extends Base {
        static final int CONSTANT = 42;
        static final String TEXT = "te" + "xt";
        static final Integer BOXED = 1;
        static { System.out.println("Quiet"); }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(Quiet.CONSTANT + Quiet.TEXT);
        System.out.println(new Quiet[3][2].length);
        System.out.println(Quiet.class.getName());
        Object object = args;
        System.out.println(object instanceof Quiet);
        Class.forName("PassiveUses$Quiet", false, PassiveUses.class.getClassLoader());
        ClassLoader.getSystemClassLoader().loadClass("PassiveUses$Quiet");
        System.out.println(Quiet.inherited);
        System.out.println("a boxed constant is no constant:");
        System.out.println(Quiet.BOXED);
    }
}
