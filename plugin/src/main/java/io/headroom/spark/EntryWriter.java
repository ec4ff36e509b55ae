package io.headroom.spark;

import io.headroom.eventlog.Entries;
import io.headroom.eventlog.Ration;
import io.headroom.report.Report;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.spark.scheduler.EventLoggingListener;
import org.apache.spark.scheduler.LiveListenerBus;
import org.jspecify.annotations.Nullable;

/** Adds the report to the event log as the application runs, and once more at its end. */
final class EntryWriter {
  private static final long TURN_MILLIS = 250;

  private static final long LAST_ENTRY_PATIENCE_MILLIS = 5_000;

  private final AtomicBoolean alerted = new AtomicBoolean();
  private final CountDownLatch stop = new CountDownLatch(1);
  private final Ration ration = new Ration();
  private final long startNanos = System.nanoTime();
  private volatile @Nullable Thread thread;

  void start(Host host, LiveListenerBus bus, EventLoggingListener log, Supplier<Report> report) {
    thread =
        host.start(
            "event-log",
            () -> {
              Host.Step asItRuns = () -> writeAsItRuns(bus, report);
              host.guard("add to the event log", () -> Host.despiteFullHeap(asItRuns));
              stop.await();
              writeLast(bus, log, event(Entries.whole(report.get())));
            });
  }

  /** Returns at once. */
  void alerted() {
    alerted.set(true);
  }

  /** Call it after the summary. Spark closes the log only once its plugins have stopped. */
  void stop() throws InterruptedException {
    stop.countDown();
    Thread writer = thread;
    if (writer != null) {
      writer.join(LAST_ENTRY_PATIENCE_MILLIS);
    }
  }

  private void writeAsItRuns(LiveListenerBus bus, Supplier<Report> report)
      throws IOException, InterruptedException {
    for (long pause = ReportWriter.FIRST_REPORT_MILLIS;
        !stop.await(pause, TimeUnit.MILLISECONDS);
        pause = TURN_MILLIS) {
      if (alerted.getAndSet(false)) {
        ration.alerted();
      }
      ration
          .due(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos), report)
          .ifPresent(entry -> bus.post(event(entry)));
    }
  }

  /**
   * Spark 3.5 has stopped its bus by now, and with it the only other thread that writes the log.
   * Later versions deliver what is posted.
   */
  private static void writeLast(LiveListenerBus bus, EventLoggingListener log, ReportEntry event) {
    if (bus.listeners().contains(log)) {
      bus.post(event);
    } else {
      log.onOtherEvent(event);
    }
  }

  private static ReportEntry event(String entry) {
    ReportEntry event = new ReportEntry();
    event.setReport(entry);
    return event;
  }
}
