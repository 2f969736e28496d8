// In one thread, the class that is entered first is seen half initialized.
public class InitializerCycle {
    static class A { static int x = B.y + 1; }
    static class B { static int y = A.x + 10; }
    static class Shape { static final Shape DEFAULT = new Circle(); }
    static class Circle extends Shape { static final Shape SEEN = Shape.DEFAULT; }

    public static void main(String[] args) {
        System.out.println(A.x + " " + B.y);
        System.out.println(Shape.DEFAULT != null);
        System.out.println(Circle.SEEN);
    }
}
