import java.util.Arrays;

// Array classes are made by the JVM, and check what is stored in them.
public class ArrayTypes {
    public static void main(String[] args) {
        int[][] grid = {{3, 1, 2}, {}}, copy = grid.clone();
        Arrays.sort(copy[0]);
        System.out.println(Arrays.deepToString(grid) + " " + grid.getClass().getName() + " " + grid.getClass().getSuperclass());
        System.out.println(Arrays.toString(int[].class.getInterfaces()) + " " + String[].class.getClassLoader());
        System.out.println(Arrays.binarySearch(grid[0], 2) + " " + Arrays.toString(Arrays.copyOfRange(grid[0], 1, 5)));
        System.arraycopy(grid[0], 0, grid[0], 1, 2);
        System.out.println(Arrays.toString(grid[0]) + Arrays.hashCode(grid[0]) + Arrays.equals(grid[1], new int[0]));
        Object[] objects = new String[1];
        Runnable[] faults = {() -> objects[0] = 1, () -> objects[1] = "", () -> Arrays.fill(new long[-1], 0)};
        for (Runnable fault : faults) {
            try {
                fault.run();
            } catch (ArrayStoreException e) {
                System.out.println(e);
            } catch (RuntimeException e) {
                System.out.println(e.getClass());
            }
        }
    }
}
