package io.headroom.jobs;

import java.lang.management.ManagementFactory;
import org.apache.spark.api.java.JavaSparkContext;

/** Jobs to measure Headroom's own cost in. */
final class CostJobs {
  private CostJobs() {}

  /** Holds a quarter of its heap and some native memory, and makes garbage until it is ended. */
  static void steady(JavaSparkContext spark) {
    int heapMib = (int) spark.getConf().getSizeAsMb("spark.executor.memory", "1g");
    int nativeMib = spark.getConf().getInt("spark.scenario.nativeMib", 0);
    Work.inOneTask(
        spark,
        () -> {
          Work.holdHeap(heapMib / 4, 200);
          Work.holdNative(nativeMib, 200);
          Work.churnHeap(Integer.MAX_VALUE, 20, 1);
        });
  }

  static void tinyTasks(JavaSparkContext spark) {
    Work.tasks(spark, spark.getConf().getInt("spark.scenario.tasks", 1)).count();
  }

  /** Prints the JVM's age in milliseconds once the context is up, and again after one task. */
  static void startUp(JavaSparkContext spark) {
    long ready = ManagementFactory.getRuntimeMXBean().getUptime();
    Work.tasks(spark, 1).count();
    System.out.println("Result: " + ready + " " + ManagementFactory.getRuntimeMXBean().getUptime());
  }
}
