package io.headroom.spark;

import com.codahale.metrics.MetricRegistry;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.cluster.ExecutorInfo;
import scala.collection.immutable.Map$;

/**
 * The plugin's driver side in a real context. Events come through Spark's listener bus, and
 * messages as Spark's RPC would hand them over.
 */
abstract class SimulatedApplication implements AutoCloseable {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  final SparkContext spark = new SparkContext(new SparkConf().setAppName("fleet"));
  final DriverSide driver = new DriverSide();
  final MetricRegistry gauges = new MetricRegistry();
  final StringWriter log = new StringWriter();
  final CalmFleet fleet;
  private final int executors;
  private long receiveNanos;

  SimulatedApplication(int executors) {
    this.executors = executors;
    this.fleet = new CalmFleet(executors);
    // Spark's own listeners would count toward our memory, and could not keep this pace.
    List.copyOf(spark.listenerBus().listeners()).forEach(spark.listenerBus()::removeListener);
  }

  void start() throws Exception {
    WriterAppender lines = WriterAppender.newBuilder().setName("fleet").setTarget(log).build();
    lines.start();
    ((Logger) LogManager.getLogger("io.headroom.Headroom")).addAppender(lines);
    spark.conf().set("spark.master", "yarn").set("spark.executor.memory", "10g");
    PluginContext context =
        (PluginContext)
            Proxy.newProxyInstance(
                PluginContext.class.getClassLoader(),
                new Class<?>[] {PluginContext.class},
                (proxy, method, arguments) -> gauges);
    driver.init(spark, context);
    driver.registerMetrics(spark.applicationId(), context);
    for (int id = 0; id < executors; id++) {
      ExecutorInfo info = new ExecutorInfo("host-" + id, 4, Map$.MODULE$.empty());
      spark
          .listenerBus()
          .post(new SparkListenerExecutorAdded(System.currentTimeMillis(), "" + id, info));
      spark.listenerBus().waitUntilEmpty();
    }
    // Timelines fill up by the executors' clocks, so half an hour of those goes first, unpaced.
    while (fleet.millis() < 1_800_000) {
      send(fleet.next());
    }
  }

  long millisUntil(String text, long startNanos) throws InterruptedException {
    while (!log.toString().contains(text)) {
      Thread.sleep(1);
    }
    return (System.nanoTime() - startNanos) / 1_000_000;
  }

  /** Tries again while the driver refuses, as an executor does. */
  void send(byte[] message) {
    long before = THREADS.getCurrentThreadCpuTime();
    while (ByteBuffer.wrap((byte[]) driver.receive(message)).getLong() == 0) {
      LockSupport.parkNanos(1_000_000);
    }
    receiveNanos += THREADS.getCurrentThreadCpuTime() - before;
  }

  /** Of Headroom's threads, its listener queue's, and the calls that RPC threads would make. */
  long cpuNanos() {
    long nanos = receiveNanos;
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      nanos += thread.getName().contains("headroom") ? THREADS.getThreadCpuTime(thread.getId()) : 0;
    }
    return nanos;
  }

  @Override
  public void close() {
    spark.stop();
  }

  @SuppressWarnings("AnnotateFormatMethod")
  static void print(String format, Object... values) {
    System.out.println("Result: " + String.format(Locale.ROOT, format, values));
  }
}
