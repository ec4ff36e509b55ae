package io.headroom.probe;

import io.headroom.model.Measure;
import io.headroom.model.Sample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The RSS and address space of this JVM's whole process tree, summed as YARN sums them. */
final class ProcessTree implements Probe {
  /** The job needs file descriptors too. Further processes are opened for each read. */
  private static final int MOST_KEPT_OPEN = 64;

  private final Machine machine;
  private final long pageSize;
  private final int self;
  private final int root;
  private final boolean pythonDriver;
  private final Statm jvm;
  private final NewPids newPids;
  private final Map<Integer, Member> members = new HashMap<>();
  private String largestChild = "";

  /**
   * Starts from this JVM, or from the shell that YARN launched it with.
   *
   * @param pythonDriver whether a Python child is the application's driver program
   */
  ProcessTree(Machine machine, @Nullable String launchShell, boolean pythonDriver)
      throws IOException {
    this.machine = machine;
    this.pythonDriver = pythonDriver;
    Stat own = Stat.parse(machine.read("/proc/self/stat"));
    self = own.pid();
    root =
        launchShell != null && isAncestor(launchShell, own) ? Integer.parseInt(launchShell) : self;
    pageSize = machine.pageSize();
    jvm = new Statm(machine, "self", pageSize, true);
    newPids = new NewPids(machine, root);
  }

  String largestChild() {
    return largestChild;
  }

  @Override
  public void read(Sample.Builder sample) throws IOException {
    long now = sample.get(Measure.TIME_MILLIS);
    adopt(newPids.next(now), now);
    jvm.read();
    sample
        .set(Measure.JVM_RSS, jvm.resident())
        .set(Measure.JVM_FILE_RSS, jvm.fileBacked())
        .set(Measure.VIRTUAL, jvm.virtual());
    long largest = 0;
    for (Iterator<Member> each = members.values().iterator(); each.hasNext(); ) {
      Member member = each.next();
      // One whose parent has gone has a new one, and may still belong.
      boolean orphaned = !belongs(member.stat());
      if (!member.refresh(machine, now, orphaned) || !belongs(member.stat()) || !reread(member)) {
        member.close();
        each.remove();
      } else if (!mirrorsJvm(member, now)) {
        long rss = member.statm.resident();
        sample.add(Measure.VIRTUAL, member.statm.virtual());
        if (isPython(member)) {
          countPython(member, sample);
        } else {
          sample.add(Measure.CHILD_RSS, rss).add(Measure.CHILD_FILE_RSS, member.statm.fileBacked());
          if (rss > largest) {
            largest = rss;
            largestChild = member.stat().name();
          }
        }
      }
    }
  }

  private void countPython(Member member, Sample.Builder sample) {
    long rss = member.statm.resident();
    sample.add(Measure.PYTHON_RSS, rss).add(Measure.PYTHON_FILE_RSS, member.statm.fileBacked());
    boolean isDaemon = member.runsDaemonModule() && member.stat().parent() == self;
    if (!isDaemon && rss > 0) {
      sample
          .add(Measure.PYTHON_WORKERS, 1)
          .set(Measure.PYTHON_LARGEST, Math.max(rss, sample.get(Measure.PYTHON_LARGEST)));
    }
  }

  private boolean isPython(Member member) {
    return member.isPythonWorker() || (pythonDriver && member.stat().name().startsWith("python"));
  }

  /**
   * Between its fork and its exec, a child shows all of the JVM's memory as its own. YARN spares
   * new processes for the same reason.
   */
  private boolean mirrorsJvm(Member member, long now) {
    return member.stat().parent() == self
        && member.ageMillis(now) < 3_000
        && Math.abs(member.statm.virtual() - jvm.virtual()) < jvm.virtual() / 10;
  }

  private void adopt(List<String> pids, long now) {
    List<Stat> strangers = new ArrayList<>();
    for (String pid : pids) {
      Stat.of(machine, pid)
          .filter(stat -> !stat.isThread() && !isOurs(stat.pid()))
          .ifPresent(strangers::add);
    }
    // Parents first.
    strangers.sort(Comparator.comparingLong(Stat::startTime).thenComparingInt(Stat::pid));
    for (Stat stat : strangers) {
      if (belongs(stat)) {
        Statm statm =
            new Statm(
                machine, Integer.toString(stat.pid()), pageSize, members.size() < MOST_KEPT_OPEN);
        members.put(stat.pid(), new Member(machine, stat, statm, now));
      }
    }
  }

  private boolean belongs(Stat stat) {
    return stat.pid() == root || isOurs(stat.parent()) || isOurs(stat.parentForYarn());
  }

  private boolean isOurs(int pid) {
    return pid == self || members.containsKey(pid);
  }

  /** The variable is inherited, and means nothing inside another pid namespace. */
  private boolean isAncestor(String pid, Stat process) {
    String parent = Integer.toString(process.parent());
    return parent.equals(pid)
        || Stat.of(machine, parent).map(above -> isAncestor(pid, above)).orElse(false);
  }

  private static boolean reread(Member member) {
    try {
      member.statm.read();
      return true;
    } catch (IOException gone) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    for (Member member : members.values()) {
      member.close();
    }
    jvm.close();
    newPids.close();
  }
}
