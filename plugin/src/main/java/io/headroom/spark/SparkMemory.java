package io.headroom.spark;

import io.headroom.model.Measure;
import io.headroom.model.Sample;
import io.headroom.probe.Probe;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkEnv;
import org.apache.spark.memory.MemoryManager;

/**
 * Spark's execution and storage use. The memory manager's lock is held while evicted blocks are
 * written to disk, so another thread asks, and the sampler never waits long for it.
 */
final class SparkMemory implements Probe {
  private static final long PATIENCE_MILLIS = 100;

  private final Semaphore asked = new Semaphore(0);
  private final Semaphore answered = new Semaphore(0);
  private final boolean hasPool;
  private long fullCollections;
  private volatile boolean closed;
  private volatile long execution;
  private volatile long storage;
  private volatile long pool;

  SparkMemory(Host host, boolean hasPool) {
    this.hasPool = hasPool;
    host.start("spark-memory", () -> Host.despiteFullHeap(this::answer));
  }

  @Override
  public void read(Sample.Builder sample) {
    answered.drainPermits();
    asked.release();
    // The pool is taken off RSS, and the heap's regions off what a full collection left, so those
    // must be as fresh. Otherwise the figures can be a sample old.
    boolean collected = sample.get(Measure.FULL_GC_COUNT) != fullCollections;
    fullCollections = sample.get(Measure.FULL_GC_COUNT);
    boolean fresh = (hasPool || collected) && awaitAnswer();
    sample
        .set(Measure.POOL_STALE, hasPool && !fresh)
        .set(Measure.HEAP_EXECUTION, execution)
        .set(Measure.HEAP_STORAGE, storage)
        .set(Measure.POOL_USED, pool);
  }

  private boolean awaitAnswer() {
    try {
      return answered.tryAcquire(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void answer() throws InterruptedException {
    while (!closed) {
      asked.acquire();
      asked.drainPermits();
      refresh();
    }
  }

  private void refresh() {
    SparkEnv env = SparkEnv.get();
    // From Spark 4.2 the driver's plugins start before its memory manager.
    MemoryManager manager = env == null ? null : env.memoryManager();
    if (manager != null) {
      execution = manager.onHeapExecutionMemoryUsed();
      storage = manager.onHeapStorageMemoryUsed();
      pool = manager.offHeapExecutionMemoryUsed() + manager.offHeapStorageMemoryUsed();
      answered.release();
    }
  }

  @Override
  public void close() {
    closed = true;
    asked.release();
  }
}
