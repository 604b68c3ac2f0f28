// HotSpot's side of the roots case: prints how many nanoseconds a young pause grows by for each
// compiled frame. bench/generate appends the class Chain, and cases/roots.c has the method.
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import javax.management.JMException;
import javax.management.ObjectName;

final class Pauses {
    static final int LINKS = 100;
    static final int WARM_UP_CALLS = 20_000;

    // Fewer than it takes to promote an object, so the cells move every time.
    static final long[] pauses = new long[7];
    static final GarbageCollectorMXBean young = collector("Copy");
    static final GarbageCollectorMXBean old = collector("MarkSweepCompact");
    static boolean warm;
    static volatile byte[] garbage;

    public static void main(String[] arguments) throws JMException {
        long shallow = Long.parseLong(arguments[0]);
        long deep = Long.parseLong(arguments[1]);
        for (int call = 0; call < WARM_UP_CALLS; call++) {
            descend(3);
        }
        checkCompiled();
        System.gc(); // or the pauses would copy what start-up left behind
        warm = true;
        medianPause(shallow);
        long oldCollections = old.getCollectionCount();
        double growth = medianPause(deep) - medianPause(shallow);
        check(old.getCollectionCount() == oldCollections, "a pause was not a young one");
        checkCompiled();
        System.out.println(growth / ((deep - shallow) * LINKS));
    }

    static void descend(long laps) {
        long sum = Chain.link_0(new Cell(3), new Cell(5), laps);
        check(sum == laps * (LINKS * (LINKS + 1) / 2 + LINKS * 12), "the chain's sum is wrong");
    }

    static long medianPause(long laps) {
        descend(laps);
        Arrays.sort(pauses);
        return pauses[pauses.length / 2];
    }

    // Runs at the bottom of the chain. A pause is the time of the allocation that caused it.
    static long collect() {
        for (int index = 0; warm && index < pauses.length; index++) {
            long collections = young.getCollectionCount();
            while (young.getCollectionCount() == collections) {
                long start = System.nanoTime();
                garbage = new byte[16 * 1024];
                pauses[index] = System.nanoTime() - start;
            }
        }
        return 0;
    }

    // A line of the list gives a method's number, tier and state: 4 is C2, and 0 is in use.
    static void checkCompiled() throws JMException {
        ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
        String list = (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(commands, "compilerCodelist", null, null);
        for (int link = 0; link < LINKS; link++) {
            check(list.contains(" 4 0 Chain.link_" + link + "("), "a link is not compiled");
        }
    }

    static GarbageCollectorMXBean collector(String name) {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .filter(bean -> bean.getName().equals(name)).findFirst().orElseThrow();
    }

    static void check(boolean holds, String complaint) {
        if (!holds) {
            throw new IllegalStateException(complaint);
        }
    }
}

final class Cell {
    long value;

    Cell(long value) {
        this.value = value;
    }
}
