package io.headroom.probe;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Says which processes may have started, without reading all of {@code /proc} each time. */
final class NewPids implements Closeable {
  /** Past this many new ids, a listing of /proc is cheaper than trying each. */
  private static final int MOST_TO_TRY = 200;

  private static final long LISTING_PAUSE_MILLIS = 4_000;
  private static final long FULL_LISTING_PAUSE_MILLIS = 300_000;

  private final Machine machine;
  private final NumberFile loadavg;
  private long newest;
  private long listedAt = -LISTING_PAUSE_MILLIS;

  /** Soon, in case the ids have gone all the way round since the root started. */
  private long fullListingAt = 5_000;

  /** No process of a tree is older than its root. */
  NewPids(Machine machine, int root) {
    this.newest = root;
    this.machine = machine;
    this.loadavg = new NumberFile(machine, "/proc/loadavg", true);
  }

  /** Ids that were issued since the last call, threads among them. */
  List<String> next(long now) {
    long from = newest;
    long to = newestPid();
    if (now >= fullListingAt) {
      fullListingAt = now + FULL_LISTING_PAUSE_MILLIS;
      return listed(now, 0, 0, to);
    }
    if (to == 0 || to < from || to - from > MOST_TO_TRY) {
      return now - listedAt < LISTING_PAUSE_MILLIS ? new ArrayList<>() : listed(now, from, to, to);
    }
    newest = to;
    List<String> pids = new ArrayList<>();
    // From the previous newest again: an id is issued a moment before its process appears.
    for (long pid = from; to > from && pid <= to; pid++) {
      if (machine.exists("/proc/" + pid)) {
        pids.add(Long.toString(pid));
      }
    }
    return pids;
  }

  /** Ids wrap around, so a range that does not ascend runs through the top; 0 to 0 is all. */
  private List<String> listed(long now, long from, long to, long newestNow) {
    listedAt = now;
    newest = newestNow;
    List<String> pids = new ArrayList<>();
    for (String name : machine.list("/proc")) {
      if (Character.isDigit(name.charAt(0))) {
        long pid = Long.parseLong(name);
        if (from < to ? (pid >= from && pid <= to) : (pid >= from || pid <= to)) {
          pids.add(name);
        }
      }
    }
    return pids;
  }

  /** 0 in sandboxes that do not say. */
  private long newestPid() {
    try {
      int count = loadavg.read();
      return count == 0 ? 0 : loadavg.get(count - 1);
    } catch (IOException e) {
      return 0;
    }
  }

  @Override
  public void close() throws IOException {
    loadavg.close();
  }
}
