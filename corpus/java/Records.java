// Needs Java 17. A record's equals, hashCode and toString come from a bootstrap method.
public class Records {
    sealed interface Shape permits Circle, Pair {}
    record Circle(double radius) implements Shape {
        static { System.out.println("Circle"); }
        Circle { if (radius < 0) throw new IllegalArgumentException("radius " + radius); }
    }
    record Pair<T>(T first, long second, char third) implements Shape {}

    public static void main(String[] args) {
        System.out.println(java.util.List.of(Shape.class.getPermittedSubclasses()));
        Shape shape = new Pair<>(new Circle(1.5), -2, 'x');
        System.out.println(shape + " " + shape.hashCode() + " " + shape.equals(new Pair<>(new Circle(1.5), -2, 'x')));
        System.out.println(new Circle(Double.NaN).equals(new Circle(Double.NaN)) + " " + new Circle(0.0).equals(new Circle(-0.0)));
        if (shape instanceof Pair<?> pair && pair.first() instanceof Circle circle) {
            System.out.println("""
                radius \
                %.2f""".formatted(circle.radius()));
        }
        for (var component : Pair.class.getRecordComponents()) System.out.println(component);
    }
}
