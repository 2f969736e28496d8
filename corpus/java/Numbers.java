// Arithmetic, and numbers as text.
public class Numbers {
    public static void main(String[] args) {
        System.out.println((Integer.MAX_VALUE + 1) + " " + -7 / 2 + " " + -7 % 2 + " " + Math.floorMod(-7, 2) + " " + (1 << 33));
        System.out.println((int) Double.NaN + " " + (long) 1e30 + " " + (byte) 200 + " " + Math.abs(Integer.MIN_VALUE));
        for (double d : new double[] {0.1 + 0.2, 100, 1e7, 9999999.5, 0.001, 0.0001, -0.0, 1 / 0.0, Double.MIN_VALUE}) {
            System.out.println(d + " " + (float) d + " " + Math.round(d) + String.format(" %.2f %10.3e", d, d));
        }
        System.out.println(Integer.toBinaryString(-8) + " " + Long.toHexString(-1L) + " " + Integer.toString(-255, 16));
        System.out.println(Integer.parseInt("-12") + Long.parseLong("ff", 16) + Double.parseDouble(" 1e2 "));
        System.out.println(Math.max(-0.0, 0.0) + " " + Math.pow(2, 10) + " " + Math.sqrt(2) + " " + Integer.bitCount(255));
        System.out.printf("%5d|%-5d|%05d|%,d|%+d|%x|%#o|%c|%b|%8.3s|%S|%2$s|%%%n", 1, 2, -3, 1234567, 5, -1, 8, 'z', null, "abcdef", "up");
        System.out.printf("%.0f %.1f %,.2f %08.3f %(d%n", 2.5, 0.25, 1234567.891, -3.14159, -5);
        for (String wrong : new String[] {"12x", "", "99999999999"}) {
            try {
                Integer.parseInt(wrong);
            } catch (NumberFormatException e) {
                System.out.println(e);
            }
        }
        try {
            Math.multiplyExact(1 << 20, 1 << 20);
        } catch (ArithmeticException e) {
            System.out.println(e);
        }
    }
}
