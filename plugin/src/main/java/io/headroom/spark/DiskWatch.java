package io.headroom.spark;

import io.headroom.model.Bytes;
import io.headroom.model.Clue;
import io.headroom.model.Words;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkEnv;

/**
 * Tells the driver when an executor's local disk is filling up. It has a thread of its own, since
 * asking a failing disk for its size can hang.
 */
final class DiskWatch {
  private static final long SHORTEST_PAUSE_SECONDS = 3;
  private static final long LONGEST_PAUSE_SECONDS = 30;
  private static final long FASTEST_FILL_PER_SECOND = Bytes.GIB;
  private static final double LITTLE_LEFT = 0.15;

  private final CountDownLatch stop = new CountDownLatch(1);
  private final Map<File, Long> mostFree = new HashMap<>();
  private double leastShareLeft = LITTLE_LEFT;

  void start(Host host, Outbox outbox) {
    host.start("disk", () -> Host.despiteFullHeap(() -> run(outbox)));
  }

  private void run(Outbox outbox) throws InterruptedException {
    File[] folders = SparkEnv.get().blockManager().diskBlockManager().localDirs();
    long pause;
    do {
      pause = LONGEST_PAUSE_SECONDS;
      for (File folder : folders) {
        long size = folder.getTotalSpace();
        long free = folder.getUsableSpace();
        // Else Spark has cleaned up.
        if (size > 0 && folder.exists()) {
          outbox.note(Clue.LOCAL_DISK, describe(folder, size, free));
          pause = Math.min(pause, (long) (free - LITTLE_LEFT * size) / FASTEST_FILL_PER_SECOND);
        }
      }
    } while (!stop.await(Math.max(SHORTEST_PAUSE_SECONDS, pause), TimeUnit.SECONDS));
  }

  void stop() {
    stop.countDown();
  }

  /** Empty unless this is the fullest yet. */
  private String describe(File folder, long size, long free) {
    long before = mostFree.merge(folder, free, Math::max);
    // A disk that was nearly full to begin with says nothing about this job.
    if (free >= leastShareLeft * size || free > before / 2) {
      return "";
    }
    leastShareLeft = (double) free / size;
    return Words.format(
        "fell from %s to %s of %s", Bytes.text(before), Bytes.text(free), Bytes.text(size));
  }
}
