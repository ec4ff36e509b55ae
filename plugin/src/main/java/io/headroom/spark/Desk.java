package io.headroom.spark;

import io.headroom.model.Cluster;
import io.headroom.model.Event;
import io.headroom.model.Finding;
import io.headroom.watch.Application;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The driver's one thread of judgement. Spark's RPC and listener threads leave events here and go;
 * all else happens on this side.
 */
final class Desk {
  private static final long TICK_MILLIS = 200;
  private static final long IDLE_TICK_MILLIS = 1_000;

  /** Samples are refused from here, and sent again later. */
  private static final int MOST_UPDATES = 10_000;

  private static final int MOST_EVENTS = 100_000;

  /** From Spark 4.2 the listeners may still be catching up when plugins stop. */
  private static final long END_PATIENCE_MILLIS = 1_000;

  private static final long SUMMARY_PATIENCE_MILLIS = 3_000;

  private final Host host;
  private final BlockingQueue<Event> inbox = new LinkedBlockingQueue<>(MOST_EVENTS);
  private final Map<String, Long> expectedContainers = new ConcurrentHashMap<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final long startNanos = System.nanoTime();
  private final List<BiConsumer<Long, Event>> observers = new ArrayList<>();
  private Consumer<String> lostToMemory = executor -> {};
  private @Nullable Application application;
  private @Nullable Thread thread;
  private volatile boolean stopping;
  private long tickedAt;
  private long heardAt;

  Desk(Host host) {
    this.host = host;
  }

  /** Before the start: shows it every event with its time, on the desk's thread. */
  void observe(BiConsumer<Long, Event> observer) {
    observers.add(observer);
  }

  /** Before the start: names to it each executor that was lost to memory. */
  void observeLosses(Consumer<String> observer) {
    lostToMemory = observer;
  }

  /** Takes where findings go, and what supplies the advice for the summary, costliest first. */
  void start(Supplier<Cluster> cluster, Consumer<Finding> out, Supplier<List<Finding>> advice) {
    thread = host.start("driver", () -> run(cluster.get(), out, advice));
  }

  void post(Event event) {
    if (inbox.offer(event) && event instanceof Event.Ended) {
      ended.countDown();
    }
  }

  /**
   * Answers as {@link Outbox.Channel} does. A first message can overtake Spark's news of its
   * sender.
   */
  long receive(Event.Update update) {
    long expected = expectedContainers.getOrDefault(update.executor(), 0L);
    return expected > 0 && inbox.size() < MOST_UPDATES && inbox.offer(update) ? expected : 0;
  }

  /** For sinks and pages, on their own threads. Empty until the desk has opened. */
  synchronized <T> Optional<T> read(Function<Application, T> view) {
    return Optional.ofNullable(application).map(view);
  }

  /** Returns once the summary is out. */
  void stop() throws InterruptedException {
    try {
      boolean unused = ended.await(END_PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    } finally {
      stopping = true;
    }
    if (thread != null) {
      thread.join(SUMMARY_PATIENCE_MILLIS);
    }
  }

  private void run(Cluster cluster, Consumer<Finding> out, Supplier<List<Finding>> advice) {
    Trace.record(millis(), cluster);
    Application opened = new Application(cluster, out, lostToMemory);
    synchronized (this) {
      application = opened;
    }
    Host.Step once = () -> turn(opened);
    Host.Step turn = () -> Host.despiteFullHeap(once);
    while (!Thread.currentThread().isInterrupted() && !(stopping && inbox.isEmpty())) {
      host.guard("judge a sample", turn);
    }
    synchronized (this) {
      List<Finding> findings = new ArrayList<>();
      host.guard("draw up its advice", () -> findings.addAll(advice.get()));
      opened.finish(millis(), findings);
    }
  }

  private void turn(Application application) throws InterruptedException {
    // Only a recent event can have left something waiting to be said in a hurry.
    long pause = millis() - heardAt < 3 * TICK_MILLIS ? TICK_MILLIS : IDLE_TICK_MILLIS;
    Event event = inbox.poll(ended.getCount() == 0 ? 10 : pause, TimeUnit.MILLISECONDS);
    long now = millis();
    synchronized (this) {
      if (event != null) {
        heardAt = now;
        Trace.record(now, event);
        application.accept(now, event);
        expect(event, application.cluster());
        observers.forEach(observer -> observer.accept(now, event));
      }
      if (now - tickedAt >= TICK_MILLIS / 2) {
        tickedAt = now;
        application.tick(now);
      }
    }
  }

  private void expect(Event event, Cluster cluster) {
    if (event instanceof Event.Added) {
      Event.Added added = (Event.Added) event;
      expectedContainers.put(added.executor(), cluster.granted(added.profile().request()));
    } else if (event instanceof Event.Removed) {
      expectedContainers.remove(((Event.Removed) event).executor());
    }
  }

  private long millis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
  }
}
