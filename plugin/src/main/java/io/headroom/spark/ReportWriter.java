package io.headroom.spark;

import io.headroom.page.Page;
import io.headroom.report.Identity;
import io.headroom.report.Report;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Replaces the report files whenever it is asked to, on a thread of its own. */
final class ReportWriter {
  static final String FOLDER = "spark.headroom.report.dir";

  /** A burst of alerts costs the file system one write. */
  private static final long PAUSE_MILLIS = 250;

  /** Unless an alert comes sooner: at first there is nothing to tell, and the driver is busy. */
  static final long FIRST_REPORT_MILLIS = 5_000;

  private static final long LAST_WRITE_PATIENCE_MILLIS = 10_000;

  private final Semaphore due = new Semaphore(0);
  private final CountDownLatch stop = new CountDownLatch(1);
  private volatile @Nullable Thread thread;
  private final AtomicBoolean complained = new AtomicBoolean();

  void start(Host host, ReportFolder folder, Identity identity, Supplier<Report> report) {
    Host.Step once = () -> write(host, folder, identity, report.get());
    Host.Step write = () -> Host.despiteFullHeap(once);
    thread = host.start("report", () -> Host.despiteFullHeap(() -> run(host, write)));
  }

  private void run(Host host, Host.Step write) throws InterruptedException {
    boolean unusedEarly = due.tryAcquire(FIRST_REPORT_MILLIS, TimeUnit.MILLISECONDS);
    refresh();
    boolean last;
    do {
      due.acquire();
      due.drainPermits();
      last = stop.getCount() == 0;
      host.guard("draw up its report", write);
      boolean unused = stop.await(PAUSE_MILLIS, TimeUnit.MILLISECONDS);
    } while (!last);
  }

  /** Returns at once. */
  void refresh() {
    due.release();
  }

  /** Writes once more, but does not hold up the driver for a file system that hangs. */
  void stop() throws InterruptedException {
    stop.countDown();
    refresh();
    Thread writer = thread;
    if (writer != null) {
      writer.join(LAST_WRITE_PATIENCE_MILLIS);
      if (writer.isAlive()) {
        complain("it did not answer within " + LAST_WRITE_PATIENCE_MILLIS / 1000 + " s");
      }
    }
  }

  private void write(Host host, ReportFolder folder, Identity identity, Report report) {
    Map<String, String> files = new LinkedHashMap<>();
    files.put(identity.fileName() + ".json", report.json());
    files.put(identity.fileName() + ".txt", report.verdict());
    host.guard(
        "draw its page", () -> files.put(identity.fileName() + ".html", Page.document(report)));
    try {
      folder.write(files);
    } catch (IOException | RuntimeException e) {
      // A URI may hold a password, and the message may quote it.
      complain(e.toString().replaceAll("://[^/@\\s]*@", "://").replaceFirst("(?s)\n.*", ""));
    }
  }

  private void complain(String reason) {
    if (!complained.getAndSet(true)) {
      Host.sayBadValue(
          "The report cannot be written to "
              + FOLDER
              + " ("
              + reason
              + "). The job is not affected.");
    }
  }
}
