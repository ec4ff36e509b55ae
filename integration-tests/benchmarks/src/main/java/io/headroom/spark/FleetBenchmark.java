package io.headroom.spark;

import io.headroom.model.Bytes;
import io.headroom.model.Outlook;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.Success$;
import org.apache.spark.executor.ExecutorMetrics;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.scheduler.TaskInfo;
import org.apache.spark.scheduler.TaskLocality;
import scala.Option;
import scala.collection.immutable.List$;

/** What 10,000 simulated executors cost the driver, in real time. */
public final class FleetBenchmark extends SimulatedApplication {
  private static final int EXECUTORS = 10_000;
  private static final int TASKS = 10_000_000;

  /** Several times what Spark's scheduler can launch. */
  private static final int TASKS_PER_MILLI = 100;

  private FleetBenchmark() {
    super(EXECUTORS);
  }

  public static void main(String[] args) throws Exception {
    try (FleetBenchmark benchmark = new FleetBenchmark()) {
      benchmark.run();
    }
  }

  private void run() throws Exception {
    long empty = liveBytes();
    start();
    calm(30);
    long cpu = cpuNanos();
    calm(60);
    print("CPU while calm: %.1f%% of a core", (cpuNanos() - cpu) / 60e7);
    long calm = liveBytes();
    print("Live heap: %s", Bytes.text(calm - empty));
    hugeStage();
    print("Live heap after it: %s", Bytes.text(liveBytes() - empty));
    trouble();
    driver.shutdown();
  }

  private void calm(int seconds) throws IOException {
    long start = System.nanoTime();
    int perSecond = EXECUTORS / CalmFleet.BATCH;
    for (long sent = 0; sent < (long) seconds * perSecond; sent++) {
      LockSupport.parkNanos(start + sent * 1_000_000_000 / perSecond - System.nanoTime());
      send(fleet.next());
    }
  }

  private void hugeStage() throws Exception {
    long cpu = cpuNanos();
    long start = System.nanoTime();
    StageInfo stage =
        new StageInfo(
            0,
            0,
            "huge",
            TASKS,
            List$.MODULE$.empty(),
            List$.MODULE$.empty(),
            "",
            null,
            List$.MODULE$.empty(),
            Option.empty(),
            0,
            false,
            0);
    spark.listenerBus().post(new SparkListenerStageSubmitted(stage, new Properties()));
    TaskMetrics metrics = new TaskMetrics();
    ExecutorMetrics peaks = new ExecutorMetrics();
    for (int task = 0; task < TASKS; task++) {
      long now = System.currentTimeMillis();
      TaskInfo info =
          new TaskInfo(
              task,
              task,
              0,
              task,
              now - task % 1000,
              "" + task % EXECUTORS,
              "host",
              TaskLocality.ANY(),
              false);
      info.finishTime_$eq(now);
      spark.listenerBus().post(new SparkListenerTaskStart(0, 0, info));
      spark
          .listenerBus()
          .post(
              new SparkListenerTaskEnd(0, 0, "ResultTask", Success$.MODULE$, info, peaks, metrics));
      if (task % TASKS_PER_MILLI == 0) {
        Thread.sleep(1);
        send(fleet.next());
      }
    }
    spark.listenerBus().waitUntilEmpty();
    print(
        "A stage of %,d tasks, at %,.0f a second: %d events dropped, %.1f µs of CPU a task",
        TASKS,
        TASKS * 1e9 / (System.nanoTime() - start),
        spark
            .listenerBus()
            .metrics()
            .metricRegistry()
            .counter("queue.headroom.numDroppedEvents")
            .getCount(),
        (cpuNanos() - cpu) / 1e3 / TASKS);
  }

  /** One executor goes wrong, then all of them, and then YARN kills them all. */
  private void trouble() throws Exception {
    long linesBefore = log.toString().lines().count();
    long start = System.nanoTime();
    send(fleet.inTrouble(0, Outlook.Level.PRESSURE));
    print(
        "From one executor's message to its alert: %d ms",
        millisUntil("[OVERHEAD_PRESSURE/", start));
    start = System.nanoTime();
    for (int id = 0; id < EXECUTORS; id++) {
      send(fleet.inTrouble(id, Outlook.Level.KILL_LIKELY));
    }
    print("From the first of all executors' messages: %d ms", millisUntil("[KILL_LIKELY/", start));
    for (int id = 0; id < EXECUTORS; id++) {
      String reason =
          "Container killed by YARN for exceeding physical memory limits. 11.1 GB of 11 GB physical memory used.";
      spark
          .listenerBus()
          .post(new SparkListenerExecutorRemoved(System.currentTimeMillis(), "" + id, reason));
      Thread.sleep(1);
    }
    Thread.sleep(10_000);
    print(
        "Lines for that, and for the loss of them all: %d",
        log.toString().lines().count() - linesBefore);
  }

  private static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
