package io.headroom.spark;

import io.headroom.model.Care;
import io.headroom.model.Clue;
import io.headroom.model.Cluster;
import io.headroom.model.Jvm;
import io.headroom.model.Outlook;
import io.headroom.model.Sample;
import io.headroom.probe.Inspector;
import io.headroom.probe.JvmFacts;
import io.headroom.probe.Machine;
import io.headroom.probe.Sampler;
import io.headroom.sizing.Profiles;
import io.headroom.sizing.Settings;
import io.headroom.watch.Guard;
import io.headroom.watch.Pace;
import io.headroom.watch.Status;
import io.headroom.watch.Watch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Samples this JVM, judges it, and hands the result to the outbox. Executors and the driver alike.
 */
final class Agent {
  private static final long INSPECTION_PAUSE_MILLIS = 10_000;

  /** YARN follows SIGTERM with SIGKILL after this long, and no exit should wait longer on us. */
  private static final long LAST_WORD_MILLIS = 250;

  private final Host host;
  private final Machine machine;
  private final Settings settings;
  private final boolean hasContainer;
  private final Outbox outbox;
  private final Limits limits;
  private final Tasks tasks = new Tasks();
  private final Pace pace = new Pace();
  private final long startNanos = System.nanoTime();

  private @Nullable Thread sender;
  private @Nullable ExecutorGuard hands;
  private @Nullable Guard guard;
  private volatile @Nullable Status status;
  private boolean stopped;
  private long inspectedAt = -INSPECTION_PAUSE_MILLIS;
  private Outlook.Level inspectedFor = Outlook.Level.CALM;

  /** A driver in client mode has no container: only its heap is its own. */
  Agent(Host host, Machine machine, Settings settings, boolean hasContainer, Outbox outbox) {
    this.host = host;
    this.machine = machine;
    this.settings = settings;
    this.hasContainer = hasContainer;
    this.outbox = outbox;
    this.limits = new Limits(settings.manager());
  }

  /** Before the start. */
  void guardWith(ExecutorGuard hands) {
    this.hands = hands;
    this.guard =
        new Guard(
            hands,
            settings.flag("spark.decommission.enabled")
                && settings.manager() != Cluster.Manager.LOCAL);
  }

  /** Returns at once. Finding the beans and the files takes a while, and no Spark thread waits. */
  void start(boolean runsTasks) {
    sender = host.start("sender", outbox::run);
    host.start("sampler", () -> run(runsTasks));
  }

  /** Takes a last sample, and gives it a moment to reach the driver. */
  void stop() throws InterruptedException {
    synchronized (this) {
      stopped = true;
      notifyAll();
    }
    if (sender != null) {
      sender.join(LAST_WORD_MILLIS);
    }
  }

  Tasks tasks() {
    return tasks;
  }

  /** Empty until the first sample. */
  Optional<Status> status() {
    return Optional.ofNullable(status);
  }

  private void run(boolean runsTasks) throws InterruptedException {
    try {
      Jvm jvm = JvmFacts.read(runsTasks ? Profiles.offHeapPool(settings) : 0);
      Watch watch = new Watch(jvm);
      try (Sampler sampler = sampler(jvm, runsTasks)) {
        // Both are made while there is still heap to make them in.
        Host.Step step = () -> step(sampler, watch);
        Host.Step noteFatalError =
            () -> outbox.note(Clue.OUT_OF_MEMORY, new Inspector(machine).fatalOutOfMemory());
        do {
          host.guard("take a sample", step);
        } while (!isStoppedWithin(pauseMillis(watch)));
        host.guard("take a sample", noteFatalError);
        host.guard("take a sample", step);
      }
    } finally {
      outbox.close();
    }
  }

  /** On a monitor, since a latch would fail in a full heap, when a last word matters most. */
  @SuppressWarnings("WaitNotInLoop") // Waking early only takes a sample early.
  private synchronized boolean isStoppedWithin(long millis) throws InterruptedException {
    if (!stopped) {
      wait(millis);
    }
    return stopped;
  }

  Sampler sampler(Jvm jvm, boolean runsTasks) {
    List<String> blindSpots = new ArrayList<>();
    Sampler sampler =
        new Sampler(
            jvm,
            blindSpot -> {
              blindSpots.add(blindSpot);
              outbox.note(Clue.BLIND_SPOT, String.join(" ", blindSpots));
            });
    sampler
        .withBeans(NettyMemory.unlistedBytes())
        .with("the running tasks", () -> tasks)
        .withProcesses(machine, limits.launchShell(), !runsTasks);
    ExecutorGuard admission = hands;
    if (admission != null) {
      sampler.with("the guard's tasks", () -> admission);
    }
    if (hasContainer) {
      limits.start(host, machine, sampler);
    }
    // The pool is read after RSS, so that one that is filling never passes for overhead.
    return sampler
        .withResidentHeap(machine)
        .with("Spark's memory manager", () -> new SparkMemory(host, jvm.offHeapPool() > 0));
  }

  /** One sample, from the probes to the outbox. */
  void step(Sampler sampler, Watch watch) {
    long now = millis();
    Sample sample = sampler.take(now, watch.care());
    if (sample == null) {
      return;
    }
    watch.observe(
        sample,
        hasContainer ? limits.current(outbox.expectedContainer()) : Collections.emptyList());
    Status current = watch.status();
    status = current;
    if (guard != null) {
      guard.observe(current);
    }
    Outlook.Level level = watch.outlook().level();
    if (level != Outlook.Level.CALM) {
      outbox.note(Clue.LARGEST_CHILD, sampler.largestChild());
    }
    // Before the alert goes, and now and then while it lasts.
    if (level.atLeast(Outlook.Level.PRESSURE)
        && (level != inspectedFor || now - inspectedAt > INSPECTION_PAUSE_MILLIS)) {
      inspectedAt = now;
      inspectedFor = level;
      new Inspector(machine).inspect().forEach(outbox::note);
    }
    outbox.add(watch, pace.isDue(watch));
  }

  /** Sooner at first, so that the limit is shown as soon as it is known. */
  private long pauseMillis(Watch watch) {
    boolean awaitsLimit = hasContainer && watch.setup().limits().isEmpty() && millis() < 5_000;
    boolean watchful = awaitsLimit || (guard != null && guard.isWatchful(millis()));
    return Math.min(
        watch.care().pauseMillis(), (watchful ? Care.CLOSE : Care.ROUTINE).pauseMillis());
  }

  private long millis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
  }
}
