// An inner class is a class of its own, with a life of its own.
public class InnerClasses {
    private int secret = 1;

    static class Nested { static { System.out.println("Nested"); } private Nested() {} }
    class Inner { int peek() { return secret++; } }

    static void describe(Class<?> type) {
        System.out.println(type.getName() + " '" + type.getSimpleName() + "' " + type.getCanonicalName()
                + " in " + type.getEnclosingClass() + " " + type.isMemberClass() + " " + type.isLocalClass()
                + " " + type.isAnonymousClass());
    }

    public static void main(String[] args) {
        InnerClasses outer = new InnerClasses();
        int captured = outer.new Inner().peek() + outer.secret;
        class Local { @Override public String toString() { return "captured " + captured; } }
        System.out.println(new Local());
        describe(Nested.class);
        describe(Local.class);
        System.out.println(Local.class.getEnclosingMethod() + " " + Local.class.getEnclosingConstructor());
        describe(new Object() {}.getClass());
        describe(Inner[][].class);
        describe(int.class);
        new Nested();
    }
}
