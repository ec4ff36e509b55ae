package io.headroom.jobs;

import static io.headroom.jobs.Work.FULL_SPEED;
import static io.headroom.jobs.Work.churnHeap;
import static io.headroom.jobs.Work.holdHeap;
import static io.headroom.jobs.Work.inOneTask;

import java.nio.ByteBuffer;
import java.util.Collections;
import org.apache.spark.api.java.JavaSparkContext;

/** Jobs that work the heap. */
final class HeapJobs {
  private HeapJobs() {}

  /**
   * Keeps 750 MiB in the end, and makes garbage on the way. Without the large buffer, Shenandoah
   * would find room for one more small array for ever, and crawl instead of failing.
   */
  static void growth(JavaSparkContext spark) {
    inOneTask(
        spark,
        () ->
            Work.repeat(
                30,
                1,
                () -> {
                  ByteBuffer batch = ByteBuffer.allocate(16 * Work.MIB);
                  Work.repeat(
                      25,
                      20,
                      () -> {
                        Work.keep(Work.heapMib());
                        churnHeap(2, FULL_SPEED, 1);
                      });
                  batch.clear();
                }));
  }

  /** Keeps 1,000 MiB and makes garbage, until all of a heap twice that size has been in use. */
  static void busy(JavaSparkContext spark) {
    inOneTask(
        spark,
        () -> {
          holdHeap(900, 60);
          churnHeap(5000, 250, 100);
        });
  }

  /** Waits, then touches the heap as fast as the machine allows. */
  static void rush(JavaSparkContext spark) {
    inOneTask(
        spark,
        () -> {
          Thread.sleep(4000);
          holdHeap(900, FULL_SPEED);
          churnHeap(3000, FULL_SPEED, 1);
        });
  }

  /** Batches live long enough to be promoted, and then die. */
  static void sawtooth(JavaSparkContext spark) {
    inOneTask(
        spark,
        () -> {
          holdHeap(250, 250);
          Work.repeat(10, 1, () -> churnHeap(400, 150, 400));
        });
  }

  /** Leaves no thread a byte of heap for some seconds, lets go, and then takes native memory. */
  static void brim(JavaSparkContext spark) {
    inOneTask(
        spark,
        () -> {
          Thread.sleep(2000);
          holdAllHeap();
          Work.holdNative(300, FULL_SPEED);
        });
  }

  private static void holdAllHeap() throws InterruptedException {
    Object[] chain = {};
    long end = System.nanoTime() + 6_000_000_000L;
    for (int length = 1 << 16; length > 0 || System.nanoTime() < end; length /= 16) {
      try {
        while (true) {
          Object[] link = new Object[length + 1];
          link[0] = chain;
          chain = link;
        }
      } catch (OutOfMemoryError full) {
        Thread.sleep(length > 0 ? 0 : 100);
      }
    }
  }

  /** The driver collects 750 MiB, a page at a time, and keeps it all. */
  static void driverCollect(JavaSparkContext spark) throws Exception {
    Work.accumulate(
        150,
        4,
        () -> spark.parallelize(Collections.nCopies(5, 0), 1).map(row -> Work.heapMib()).collect());
  }
}
