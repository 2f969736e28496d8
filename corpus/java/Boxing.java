// Boxes from -128 to 127 are shared, and == unboxes only beside arithmetic (JLS 5.1.7).
public class Boxing {
    public static void main(String[] args) {
        Integer a = 1, b = 2, c = 3, d = 3, e = 321, f = 321;
        Long g = 3L;
        System.out.println((c == d) + " " + (e == f) + " " + e.equals(f));
        System.out.println((c == a + b) + " " + c.equals(a + b) + " " + (g == a + b) + " " + g.equals(a + b));
        for (int value : new int[] {-129, -128, 127, 128}) {
            System.out.println(value + " " + ((Integer) value == (Integer) value)
                    + " " + (Long.valueOf(value) == Long.valueOf(value))
                    + " " + ((Short) (short) value == (Short) (short) value)
                    + " " + ((Character) (char) value == (Character) (char) value)
                    + " " + (Double.valueOf(value) == Double.valueOf(value)));
        }
        System.out.println((Boolean) true == Boolean.TRUE);
        Object promoted = args.length == 0 ? Integer.valueOf(1) : Double.valueOf(2);
        System.out.println(promoted + " " + Double.valueOf(Double.NaN).equals(Double.NaN));
        try {
            Integer none = null;
            none++;
        } catch (NullPointerException thrown) {
            System.out.println("null cannot be unboxed");
        }
    }
}
