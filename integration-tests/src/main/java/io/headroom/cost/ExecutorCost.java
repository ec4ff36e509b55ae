package io.headroom.cost;

import io.headroom.rig.Child;
import io.headroom.rig.Finding;
import io.headroom.rig.Job;
import io.headroom.rig.Project;
import io.headroom.rig.Spark;
import io.headroom.rig.Table;
import io.headroom.rig.Yarn;
import io.headroom.rig.YarnSetup;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Watches executors on a real YARN from outside: on a quiet host, then on a crowded one. */
final class ExecutorCost {
  private static final Duration WARM_UP = Duration.ofMinutes(1);

  /** 2,000 processes that stay, and 20 a second that come and go. */
  private static final String CROWD =
      "for _ in {1..2000}; do sleep 1d & done; echo ready; while sleep 0.05; do :; done";

  /** Spark's RPC client writes everything that an executor sends to its driver. */
  private static final String RPC = "rpc-client";

  private record Case(String name, String threads, List<String> settings) {
    static Case of(String name, int heapGib, int nativeMib) {
      return new Case(
          name + "-" + heapGib + "g",
          "headroom-",
          List.of(
              "spark.executor.memory=" + heapGib + "g",
              "spark.executor.memoryOverhead=" + (heapGib == 1 ? "1g" : "2g"),
              "spark.scenario.nativeMib=" + nativeMib));
    }
  }

  private static final List<Case> CALM =
      List.of(
          Case.of("calm", 1, 0),
          Case.of("calm", 12, 0),
          new Case(
              "spark-metrics-1g",
              "executor-metric",
              List.of(
                  "spark.plugins=",
                  "spark.jars=",
                  "spark.executor.processTreeMetrics.enabled=true",
                  "spark.executor.metrics.pollingInterval=1s")));

  /** Apart from the calm ones, since two heaps of 12 GiB can fill the machine. */
  private static final List<Case> PRESSED =
      List.of(Case.of("pressed", 1, 840), Case.of("pressed", 12, 1760));

  private record Use(double coreShare, double bytesPerSecond) {}

  private ExecutorCost() {}

  static Table measure(Duration window) throws IOException, InterruptedException {
    Table table =
        new Table(
            "Executor", "Alerted", "CPU", "CPU, crowded host", "Sends", "Live heap", "Metaspace");
    measure(CALM, window, table);
    measure(PRESSED, window.dividedBy(5), table);
    return table;
  }

  private static void measure(List<Case> cases, Duration window, Table table)
      throws IOException, InterruptedException {
    List<Child> children = new ArrayList<>();
    try (Yarn yarn = Yarn.start(YarnSetup.ENFORCING, Project.freshFolder("cost/yarn"))) {
      List<Jvm> executors = new ArrayList<>();
      for (Case each : cases) {
        Child driver = submit(yarn, each);
        children.add(driver);
        driver.awaitLog("Starting task");
        executors.add(Jvm.withArgument("-Dcase=" + each.name()));
      }
      Thread.sleep(WARM_UP.toMillis());
      List<Use> quiet = use(cases, executors, window);
      Child crowd =
          Child.start(
              List.of("bash", "-c", CROWD),
              Map.of(),
              Project.freshFolder("cost/crowd").resolve("log"));
      children.add(crowd);
      crowd.awaitLog("ready");
      List<Use> crowded = use(cases, executors, window);

      for (int i = 0; i < cases.size(); i++) {
        table.add(
            cases.get(i).name(),
            Finding.in(children.get(i).log()).stream().anyMatch(Finding::isAlert) ? "yes" : "no",
            "%.3f%%".formatted(100 * quiet.get(i).coreShare()),
            "%.3f%%".formatted(100 * crowded.get(i).coreShare()),
            "%.0f B/s".formatted(quiet.get(i).bytesPerSecond()),
            "%.2f MiB".formatted(executors.get(i).liveHeapMib()),
            "%.1f MiB".formatted(executors.get(i).metaspaceMib()));
      }

    } finally {
      children.forEach(Child::close);
    }
  }

  private static Child submit(Yarn yarn, Case each) throws IOException, InterruptedException {
    Path folder = Project.freshFolder("cost/" + each.name());
    Job job =
        Cost.inProduction(Job.java(Spark.V4, "steady"), folder)
            .with(
                "spark.executor.extraJavaOptions=-XX:+UseG1GC -Dcase=" + each.name(),
                // The kernel does not count what Netty's native transport writes.
                "spark.rpc.io.mode=NIO",
                // With no heartbeats, all that the executor sends is Headroom's.
                "spark.executor.heartbeatInterval=1000h",
                "spark.network.timeout=1001h")
            .with(each.settings().toArray(String[]::new));
    return yarn.submit(job, folder);
  }

  private static List<Use> use(List<Case> cases, List<Jvm> executors, Duration window)
      throws IOException, InterruptedException {
    long[] nanos = new long[executors.size()];
    long[] bytes = new long[executors.size()];
    for (int i = 0; i < nanos.length; i++) {
      nanos[i] = executors.get(i).cpuNanos(cases.get(i).threads());
      bytes[i] = executors.get(i).bytesWritten(RPC);
    }
    Thread.sleep(window.toMillis());
    List<Use> uses = new ArrayList<>();
    for (int i = 0; i < nanos.length; i++) {
      uses.add(
          new Use(
              (double) (executors.get(i).cpuNanos(cases.get(i).threads()) - nanos[i])
                  / window.toNanos(),
              (double) (executors.get(i).bytesWritten(RPC) - bytes[i]) / window.toSeconds()));
    }
    return uses;
  }
}
