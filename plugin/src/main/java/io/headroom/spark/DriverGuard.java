package io.headroom.spark;

import io.headroom.model.Action;
import io.headroom.model.Event;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.spark.ExecutorAllocationClient;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.ExecutorDecommissionInfo;
import scala.Option;

/** Does what executors' guards ask of the scheduler. Those calls can block, so it has a thread. */
final class DriverGuard {
  private static final int MOST_REQUESTS = 10_000;

  private final Host host;
  private final SparkContext spark;
  private final BlockingQueue<Host.Step> requests = new LinkedBlockingQueue<>(MOST_REQUESTS);
  private volatile boolean stopped;

  DriverGuard(Host host, SparkContext spark) {
    this.host = host;
    this.spark = spark;
    host.start("guard", () -> Host.despiteFullHeap(this::run));
  }

  void accept(Event event) {
    if (!(event instanceof Event.Update)) {
      return;
    }
    String executor = ((Event.Update) event).executor();
    for (Action action : ((Event.Update) event).actions()) {
      if (action.step() == Action.Step.SHED) {
        request(() -> shed(action.number(), executor));
      } else if (action.step() == Action.Step.REPLACE) {
        request(() -> replace(executor));
      }
    }
  }

  void stop() {
    stopped = true;
    request(() -> {});
  }

  private void request(Host.Step step) {
    boolean unused = requests.offer(step);
  }

  private void run() throws InterruptedException {
    while (!stopped) {
      host.guard("act for the guard", requests.take());
    }
  }

  /** Spark retries a killed task, and does not count it toward spark.task.maxFailures. */
  private void shed(long task, String executor) {
    spark.killTaskAttempt(
        task,
        true,
        "Headroom's guard shed this task, because executor "
            + executor
            + " was seconds from being killed for its memory");
  }

  /** The number of executors wanted stays as it is, so the cluster starts another. */
  private void replace(String executor) {
    ((ExecutorAllocationClient) spark.schedulerBackend())
        .decommissionExecutor(
            executor,
            new ExecutorDecommissionInfo(
                "Headroom's guard replaced it before a leak got it killed", Option.empty()),
            false,
            false);
  }
}
