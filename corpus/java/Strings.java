// Literals are interned, and the methods of String and StringBuilder.
public class Strings {
    static class Other { static String same = "hello"; }

    public static void main(String[] args) {
        String hello = "hello", lo = "lo";
        final String constant = "lo";
        System.out.println((hello == Other.same) + " " + (hello == "hel" + constant) + " " + (hello == "hel" + lo)
                + " " + (hello == ("hel" + lo).intern()) + " " + (hello == new String(hello)));
        System.out.println(1 + 2 + "x" + 1 + 2 + 'c' + (char) ('a' + 1) + 1.0f + 2e10 + null + true + (byte) -1 + 5L);
        String text = "  The quick, brown fox  ".trim();
        System.out.println(text.toUpperCase() + text.indexOf("quick") + text.lastIndexOf('o') + text.substring(4, 9));
        System.out.println(String.join("|", text.split(",? ")) + text.replace("o", "0") + text.replaceAll("(\\w)\\w+", "$1."));
        System.out.println(text.hashCode() + " " + "a".compareTo("B") + " " + "a".equalsIgnoreCase("A") + text.matches("T.*x"));
        StringBuilder builder = new StringBuilder("abc").append(1.5).insert(0, 7).reverse().deleteCharAt(1);
        builder.setCharAt(0, '#');
        System.out.println(builder.replace(1, 2, "--").append(new char[] {'x', 'y'}).length() + " " + builder);
        for (String key : new String[] {"Aa", "BB", "C#"}) {
            switch (key) {
                case "Aa": System.out.println("first of hash " + key.hashCode()); break;
                case "BB": System.out.println("second of hash " + key.hashCode()); break;
                default: System.out.println("neither, of hash " + key.hashCode());
            }
        }
    }
}
