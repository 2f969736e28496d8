// A class's method wins over a default, and a more specific default over a less specific one.
public class DefaultMethods {
    interface Top { default String who() { return "Top"; } static String only() { return "static"; } }
    interface Left extends Top { default String who() { return "Left"; } }
    interface Right extends Top {}
    interface Other { default String who() { return "Other"; } }
    static class Base { public String who() { return "Base"; } }
    static class Diamond implements Right, Left {}
    static class Inherits extends Base implements Left {}
    static class Chooses implements Left, Other {
        public String who() { return Left.super.who() + "+" + Other.super.who(); }
    }

    public static void main(String[] args) {
        for (Top it : new Top[] {new Right() {}, new Diamond(), new Inherits(), new Chooses()}) {
            System.out.println(it.who());
        }
        System.out.println(Top.only());
    }
}
