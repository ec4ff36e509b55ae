package io.headroom.scorecard;

import static io.headroom.rig.Job.java;
import static io.headroom.rig.Job.python;
import static io.headroom.rig.Spark.PYSPARK_3;
import static io.headroom.rig.Spark.PYSPARK_4;
import static io.headroom.rig.Spark.V3;
import static io.headroom.rig.Spark.V4;
import static io.headroom.scorecard.Scenario.failing;
import static io.headroom.scorecard.Scenario.healthy;

import io.headroom.rig.Job;
import io.headroom.rig.Spark;
import io.headroom.rig.YarnSetup;
import java.util.List;

/** Every scenario. Unless it says otherwise, an executor has 1g of heap in a 2 GiB container. */
public final class Scenarios {
  /** With the default overhead of 384 MiB this fills a 2 GiB container, so rounding adds none. */
  static final String TIGHT = "spark.executor.memory=1664m";

  private static final String FULL_SIZE_HEAP = collector("G1") + " -Xms1664m";
  // On a busy machine G1 would keep its young generation small, and leave part of the heap unused.
  private static final String WHOLLY_USED_HEAP =
      FULL_SIZE_HEAP + " -XX:MaxGCPauseMillis=10000 -XX:G1ReservePercent=2";
  private static final String TOUCHED_HEAP = FULL_SIZE_HEAP + " -XX:+AlwaysPreTouch";

  private static final String[] DYNAMIC_ALLOCATION = {
    "spark.executor.instances=0",
    "spark.dynamicAllocation.enabled=true",
    "spark.dynamicAllocation.maxExecutors=2",
    "spark.dynamicAllocation.executorIdleTimeout=3s"
  };

  public static final List<Scenario> ALL =
      List.of(
          failing("native-growth", "NATIVE", nativeGrowth(V4)),
          failing("native-then-heap", "NATIVE", java(V3, "native-then-heap").with(TIGHT))
              .holdingHeap(1050),
          failing(
              "native-pretouched",
              "NATIVE",
              java(V3, "native-slow-growth").with(TIGHT, TOUCHED_HEAP)),
          failing("piped-child", "CHILD_PROCESS", java(V4, "piped-child").with(TIGHT)),
          failing(
              "python-models",
              "PYTHON_WORKERS",
              python(PYSPARK_3, "model_per_worker").with(TIGHT, "spark.executor.cores=4")),
          failing("pandas-group", "PYTHON_WORKERS", python(PYSPARK_4, "giant_group").with(TIGHT)),
          failing("python-leak", "PYTHON_WORKERS", python(PYSPARK_4, "leaking_worker")),
          failing("codec-leak", "NATIVE", java(V3, "codec-leak")),
          failing("rocksdb-state", "NATIVE", java(V3, "rocksdb-state").with(TIGHT, TOUCHED_HEAP)),
          failing("direct-buffers", "DIRECT_BUFFERS", java(V3, "direct-buffers").with(TIGHT))
              .holdingHeap(600),
          failing("netty-buffers", "DIRECT_BUFFERS", java(V4, "netty-buffers").with(TIGHT))
              .holdingHeap(600),
          failing("threads", "THREADS", java(V3, "threads").with(TIGHT, TOUCHED_HEAP)),
          failing("metaspace", "METASPACE", java(V4, "classes").with(TIGHT)).holdingHeap(900),
          failing("mapped-file", "MAPPED_FILES", java(V3, "mapped-file").with(TIGHT))
              .holdingHeap(600),
          failing(
                  "small-overhead",
                  "JVM_BASELINE",
                  java(V4, "heap-busy")
                      .with(
                          "spark.executor.memory=1920m",
                          "spark.executor.memoryOverhead=128m",
                          // Left to size its young generation, G1 sometimes never touches 300 MiB.
                          collector("G1") + " -Xms1920m -Xmn900m"))
              .holdingHeap(1000),
          failing(
                  "virtual-memory",
                  "VIRTUAL_MEMORY",
                  // An idle JVM has over 2.1 GiB of addresses, too many for a 1 GiB container.
                  java(V3, "reserve-addresses").with("spark.yarn.am.memoryOverhead=1536m"))
              .on(YarnSetup.VMEM_CHECK)
              // Its own 2,400 MiB of addresses, the least heap and 1 GiB of class space, over 2.1.
              .needingContainer(1844),
          failing(
              "leak-after-off-heap",
              "NATIVE",
              java(V4, "leak-after-off-heap")
                  .with(
                      "spark.executor.memory=640m",
                      "spark.memory.offHeap.enabled=true",
                      "spark.memory.offHeap.size=1g")),
          failing("spike", "NATIVE", java(V3, "native-spike").with(TIGHT, TOUCHED_HEAP)),
          failing(
              "poison-partition",
              "NATIVE",
              java(V4, "poison-partition")
                  .with(TIGHT, "spark.task.maxFailures=3", "spark.executor.maxNumFailures=10")),
          heapExhausted("heap-serial", V3, "Serial", "384m"),
          heapExhausted("heap-parallel", V4, "Parallel", "384m"),
          heapExhausted("heap-g1", V3, "G1", "384m"),
          // YARN counts this collector's heap up to three times, and must not kill it first.
          heapExhausted("heap-zgc", V4, "Z", "2432m").needingContainer(3 * 750),
          heapExhausted("heap-shenandoah", V4, "Shenandoah", "384m"),
          failing(
                  "driver-python",
                  "PYTHON_WORKERS",
                  python(PYSPARK_3, "driver_arrays")
                      .inClusterMode()
                      .with("spark.driver.memory=640m"))
              .inDriver(),
          failing(
                  "driver-heap",
                  "HEAP",
                  java(V4, "driver-collect")
                      .with(
                          "spark.driver.memory=640m",
                          // Otherwise the error ends only the thread that fetches results, and the
                          // job hangs.
                          "spark.driver.extraJavaOptions=-XX:+ExitOnOutOfMemoryError"))
              .inDriver()
              .holdingHeap(750),
          failing("custom-profile", "NATIVE", inCustomProfile(V3))
              // No --conf changes the profile's heap, so its smallest container has all of it.
              .holdingHeap(1664),
          failing(
                  "largest-container",
                  "PYTHON_WORKERS",
                  python(PYSPARK_4, "large_model_per_worker")
                      .with("spark.executor.memoryOverhead=2g", "spark.executor.cores=4"))
              .on(YarnSetup.SMALL_MAXIMUM),
          healthy("cached-sort", java(V4, "cached-sort").with(TIGHT, WHOLLY_USED_HEAP)),
          healthy("heap-rush", java(V3, "heap-rush").with(TIGHT, WHOLLY_USED_HEAP)),
          healthy("native-plateau", java(V4, "native-plateau")),
          healthy("pandas-udf", python(PYSPARK_3, "modest_udf").with("spark.executor.cores=2")),
          healthy("heap-sawtooth", java(V3, "heap-sawtooth")),
          healthy("unenforced", java(V4, "native-plateau").with(TIGHT, TOUCHED_HEAP))
              .on(YarnSetup.UNENFORCED),
          healthy("dynamic-allocation", java(V3, "bursts").with(DYNAMIC_ALLOCATION)),
          healthy("decommission", java(V4, "decommission").with("spark.decommission.enabled=true")),
          healthy("outside-sigkill", java(V3, "sigkill")));

  private Scenarios() {}

  public static Scenario named(String name) {
    return ALL.stream()
        .filter(scenario -> scenario.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("No scenario is named " + name));
  }

  static Job nativeGrowth(Spark spark) {
    return java(spark, "native-growth").with(TIGHT);
  }

  static Job inCustomProfile(Spark spark) {
    return java(spark, "custom-profile")
        .with(DYNAMIC_ALLOCATION)
        .with("spark.scenario.profileHeap=1664m");
  }

  static String collector(String name) {
    return "spark.executor.extraJavaOptions=-XX:+Use" + name + "GC";
  }

  private static Scenario heapExhausted(String name, Spark spark, String gc, String overhead) {
    return failing(
            name,
            "HEAP",
            java(spark, "heap-growth")
                .with(
                    "spark.executor.memory=640m",
                    "spark.executor.memoryOverhead=" + overhead,
                    collector(gc)))
        .holdingHeap(750);
  }
}
