package io.headroom.spark;

import io.headroom.model.Finding;
import io.headroom.model.Fix;
import io.headroom.report.LogLine;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How Headroom behaves in someone else's JVM: nothing it does may reach the job. */
final class Host {
  /** The logger that users see and filter by. */
  static final Logger LOG = LoggerFactory.getLogger("io.headroom.Headroom");

  /** Each try costs the job a full collection. */
  private static final long FULL_HEAP_PAUSE_MILLIS = 1_000;

  private final Set<String> reported = ConcurrentHashMap.newKeySet();

  /** Anything that may fail. */
  interface Step {
    void run() throws Exception;
  }

  /** Runs a step. Its first failure costs one line, and later ones nothing. */
  void guard(String doing, Step step) {
    try {
      step.run();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (Throwable e) {
      report(doing, e);
    }
  }

  /**
   * Begins a step again whenever it meets a full heap, which a driver often outlives. Even waiting
   * on a latch or a queue takes memory.
   */
  static void despiteFullHeap(Step step) throws Exception {
    while (true) {
      try {
        step.run();
        return;
      } catch (OutOfMemoryError e) {
        Thread.sleep(FULL_HEAP_PAUSE_MILLIS);
      }
    }
  }

  /** The first failure of its kind costs one line. */
  void report(String doing, Throwable failure) {
    try {
      // The job's own threads will meet a full heap too, and logging needs memory.
      if (!(failure instanceof OutOfMemoryError) && reported.add(doing)) {
        say(
            Finding.info(
                "BLIND_SPOT",
                "ERROR",
                "Headroom failed to " + doing + " (" + failure + "). The job is not affected."));
        LOG.debug("The failure in full", failure);
      }
    } catch (Throwable ignored) {
      // Even this can fail, as when the jar has been replaced under a running job.
    }
  }

  /** Spark ends an executor on any uncaught exception, so none may leave the thread. */
  Thread start(String name, Step body) {
    Thread thread = new Thread(() -> guard("run its " + name, body), "headroom-" + name);
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((dying, error) -> {});
    thread.start();
    return thread;
  }

  static void sayBadValue(String text) {
    say(Finding.of(Finding.Severity.WARN, "SETTING", "BAD_VALUE", text, Fix.NONE));
  }

  static void say(Finding finding) {
    if (finding.severity() == Finding.Severity.WARN) {
      LOG.warn("{}", LogLine.of(finding));
    } else {
      LOG.info("{}", LogLine.of(finding));
    }
  }
}
