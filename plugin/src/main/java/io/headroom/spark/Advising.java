package io.headroom.spark;

import io.headroom.advice.Launch;
import io.headroom.advice.SettingsCheck;
import io.headroom.eventlog.Entries;
import io.headroom.model.Cluster;
import io.headroom.model.Event;
import io.headroom.model.Finding;
import io.headroom.model.Jvm;
import io.headroom.probe.JvmFacts;
import io.headroom.report.Identity;
import io.headroom.report.Journal;
import io.headroom.report.Report;
import io.headroom.sizing.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.jspecify.annotations.Nullable;

/** The advisor's place in the driver: the settings check, the run's advice and the report. */
final class Advising {
  private static final long CHECK_PATIENCE_MILLIS = 1000;

  private final Host host;
  private final SparkContext spark;
  private final Settings settings;
  private final Journal journal = new Journal();
  private final ReportWriter writer = new ReportWriter();
  private final EntryWriter entries = new EntryWriter();
  private final RunListener listener;
  private @Nullable Thread check;

  Advising(Host host, SparkContext spark, Settings settings) {
    this.host = host;
    this.spark = spark;
    this.settings = settings;
    this.listener = new RunListener(settings, spark.startTime());
  }

  /** It must hear every event, from before Spark's listener bus starts. */
  SparkListener listener() {
    return listener;
  }

  void start(Supplier<Cluster> cluster) {
    check = host.start("settings-check", () -> checkSettings(cluster.get()));
  }

  /** A report names the application, which has its id only now. */
  void startReporting(String applicationId) {
    String attempt =
        spark.applicationAttemptId().isDefined() ? spark.applicationAttemptId().get() : "";
    Identity identity =
        Identity.of(
            applicationId,
            attempt,
            spark.sparkUser(),
            spark.version(),
            spark.startTime(),
            settings);
    Supplier<Report> report = () -> report(identity, Integer.MAX_VALUE);
    Notebook.show(report);
    if (spark.ui().isDefined()) {
      host.guard(UiPages.ATTACHING, () -> Tab.attach(spark.ui().get(), report));
    }
    host.guard("add to the event log", () -> startEntries(identity));
    Optional<String> folder =
        settings.text(ReportWriter.FOLDER).filter(location -> !location.isEmpty());
    if (folder.isPresent()) {
      writer.start(
          host, new ReportFolder(folder.get(), spark.hadoopConfiguration()), identity, report);
    }
  }

  private void startEntries(Identity identity) {
    if (spark.eventLogger().isDefined()) {
      entries.start(
          host,
          spark.listenerBus(),
          spark.eventLogger().get(),
          () -> report(identity, Entries.MOST_POINTS));
    }
  }

  synchronized void record(long now, Event event) {
    journal.accept(now, event);
  }

  synchronized void lostToMemory(String executor) {
    journal.lostToMemory(executor);
  }

  /** Logs a finding, and keeps it for the report. */
  void say(Finding finding) {
    Host.say(finding);
    synchronized (this) {
      journal.said(finding);
    }
    if (finding.severity() == Finding.Severity.WARN) {
      writer.refresh();
      entries.alerted();
    }
  }

  /** The advice so far, the costliest first. */
  synchronized List<Finding> advice() {
    return listener.advice(journal.measured());
  }

  /** Call it after the summary. */
  void stop() {
    Notebook.show(null);
    Thread checking = check;
    if (checking != null) {
      host.guard("stop", () -> checking.join(CHECK_PATIENCE_MILLIS));
    }
    // Each on its own, so that an interrupt in one wait leaves no thread untold.
    host.guard("stop", entries::stop);
    host.guard("stop", writer::stop);
  }

  private synchronized Report report(Identity identity, int mostPoints) {
    List<Finding> advice = new ArrayList<>();
    host.guard("draw up its advice", () -> advice.addAll(advice()));
    return new Report(identity, System.currentTimeMillis(), journal, advice, mostPoints);
  }

  private void checkSettings(Cluster cluster) {
    Jvm jvm = JvmFacts.read(0);
    Launch launch =
        Launch.builder()
            .nodeMemory(cluster.largest())
            .driverHeap(jvm.maxHeap())
            .javaVersion(jvm.javaVersion())
            .build();
    SettingsCheck.of(settings, launch).forEach(this::say);
  }
}
