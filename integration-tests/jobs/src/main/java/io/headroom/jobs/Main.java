package io.headroom.jobs;

import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.VoidFunction;

/** Runs the job that its argument names. */
public final class Main {
  private Main() {}

  private static Map<String, VoidFunction<JavaSparkContext>> jobs() {
    Map<String, VoidFunction<JavaSparkContext>> jobs = new TreeMap<>();
    jobs.put("native-growth", NativeJobs::steadyGrowth);
    jobs.put("native-slow-growth", NativeJobs::slowGrowth);
    jobs.put("native-then-heap", NativeJobs::heldThenHeapFills);
    jobs.put("native-plateau", NativeJobs::plateau);
    jobs.put("native-spike", NativeJobs::spike);
    jobs.put("poison-partition", NativeJobs::poisonPartition);
    jobs.put("leak-after-off-heap", NativeJobs::leakAfterOffHeapPeak);
    jobs.put("custom-profile", NativeJobs::growthInCustomProfile);
    jobs.put("reserve-addresses", NativeJobs::reserveAddresses);
    jobs.put("piped-child", NativeJobs::pipedChild);
    jobs.put("codec-leak", LibraryJobs::codecLeak);
    jobs.put("netty-buffers", LibraryJobs::nettyBuffers);
    jobs.put("rocksdb-state", SqlJobs::rocksDbState);
    jobs.put("cached-sort", SqlJobs::cachedAggregationAndSort);
    jobs.put("direct-buffers", JvmJobs::directBuffers);
    jobs.put("threads", JvmJobs::threads);
    jobs.put("classes", JvmJobs::classes);
    jobs.put("mapped-file", JvmJobs::mappedFile);
    jobs.put("heap-growth", HeapJobs::growth);
    jobs.put("heap-busy", HeapJobs::busy);
    jobs.put("heap-rush", HeapJobs::rush);
    jobs.put("heap-sawtooth", HeapJobs::sawtooth);
    jobs.put("heap-brim", HeapJobs::brim);
    jobs.put("driver-collect", HeapJobs::driverCollect);
    jobs.put("native-per-task", GuardJobs::nativePerTask);
    jobs.put("child-per-task", GuardJobs::childPerTask);
    jobs.put("dead-buffers", GuardJobs::deadBuffers);
    jobs.put("allocator-retention", GuardJobs::allocatorRetention);
    jobs.put("idle-heap", GuardJobs::idleHeap);
    jobs.put("leak-per-task", GuardJobs::leakPerTask);
    jobs.put("stress", StressJob::run);
    jobs.put("steady", CostJobs::steady);
    jobs.put("tiny-tasks", CostJobs::tinyTasks);
    jobs.put("start-up", CostJobs::startUp);
    jobs.put("calm", CalmJobs::calm);
    jobs.put("exit-while-stopping", CalmJobs::exitWhileStopping);
    jobs.put("bursts", CalmJobs::bursts);
    jobs.put("decommission", spark -> CalmJobs.signalAnExecutor(spark, "PWR"));
    jobs.put("sigkill", spark -> CalmJobs.signalAnExecutor(spark, "KILL"));
    return jobs;
  }

  public static void main(String[] args) throws Exception {
    VoidFunction<JavaSparkContext> job = args.length == 1 ? jobs().get(args[0]) : null;
    if (job == null) {
      throw new IllegalArgumentException("Expected the name of one job: " + jobs().keySet());
    }
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName(args[0]))) {
      job.call(spark);
      // Stands in for a longer job, at no cost in processor time.
      long end = spark.startTime() + 1000 * spark.getConf().getLong("spark.scenario.minSeconds", 0);
      Thread.sleep(Math.max(0, end - System.currentTimeMillis()));
    }
  }
}
