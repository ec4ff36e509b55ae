package io.headroom.probe;

import static io.headroom.model.Bytes.GIB;
import static io.headroom.model.Bytes.MIB;

import io.headroom.model.Care;
import io.headroom.model.Measure;
import io.headroom.model.Sample;
import java.io.IOException;
import java.util.function.Supplier;

/**
 * The resident heap. Counting it is costly, but it can only move when the JVM's RSS does, so that
 * decides when a count is due.
 */
final class ResidentHeap implements Probe {

  /** Heap and native memory can move by opposite amounts, and leave RSS where it was. */
  private static final long OLDEST_COUNT_MILLIS = 60_000;

  private final HeapPages pages;
  private final Statm self;
  private final long maxHeap;
  private final Supplier<Care> care;

  private long resident;
  private long estimateError;
  private long rssAtCount;
  private long committedAtCount = -1;
  private long countedAfreshAt;
  private long exactAt;

  ResidentHeap(Machine machine, String heapInfo, long maxHeap, Supplier<Care> care)
      throws IOException {
    this.pages = new HeapPages(machine, heapInfo);
    this.self = new Statm(machine, "self", machine.pageSize(), true);
    this.maxHeap = maxHeap;
    this.care = care;
  }

  @Override
  public void read(Sample.Builder sample) throws IOException {
    long now = sample.get(Measure.TIME_MILLIS);
    long rss = sample.get(Measure.JVM_RSS);
    long committed = sample.get(Measure.HEAP_COMMITTED);
    // Far from trouble, a heap that is being touched need not be counted at every sample.
    long tolerance = Math.max(2 * MIB, maxHeap / (care.get() == Care.ROUTINE ? 200 : 1000));
    boolean exact = false;
    boolean afresh =
        care.get() == Care.EXACT
            || committed < committedAtCount
            || rss < rssAtCount - tolerance
            || now - countedAfreshAt > OLDEST_COUNT_MILLIS;
    boolean grew =
        committed > committedAtCount
            || (rss > rssAtCount + tolerance && resident < committed - tolerance);
    if (afresh || grew) {
      // The shortcut is only for a calm heap that surely lost no page.
      afresh |= care.get() != Care.ROUTINE || rss < rssAtCount;
      exact = count(now, afresh);
      // RSS was read first. Heap given back since then would pass for overhead, so put it back.
      self.read();
      resident += Math.max(0, rss - self.resident());
      rssAtCount = rss;
      committedAtCount = committed;
      countedAfreshAt = afresh || exact ? now : countedAfreshAt;
    }
    // A heap that is all resident can only shrink, so it is a fall from here that matters.
    rssAtCount = Math.max(rssAtCount, resident >= committed - tolerance ? rss : 0);
    sample.set(Measure.HEAP_RESIDENT, resident).set(Measure.HEAP_ROUGH, !exact);
  }

  /** Returns whether the count was exact. */
  private boolean count(long now, boolean afresh) throws IOException {
    // An exact count takes up to 12 ms a GiB, so these are at most 0.02% and 2% of a core.
    long pause = (care.get() == Care.ROUTINE ? 60_000 : 600) * maxHeap / GIB;
    if (care.get() != Care.EXACT && now - exactAt < pause) {
      long estimate = afresh ? pages.estimatedBytes() : pages.estimatedBytesAfterGrowth();
      resident = Math.max(0, estimate - estimateError);
      return false;
    }
    resident = pages.exactBytes();
    estimateError = pages.estimatedBytes() - resident;
    exactAt = now;
    return true;
  }

  @Override
  public void close() throws IOException {
    pages.close();
    self.close();
  }
}
