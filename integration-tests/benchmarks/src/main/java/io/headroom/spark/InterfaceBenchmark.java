package io.headroom.spark;

import com.codahale.metrics.Gauge;
import io.headroom.model.Outlook;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Arrays;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;

/** Times what users ask of a running driver, for the number of executors in its argument. */
public final class InterfaceBenchmark extends SimulatedApplication {
  private static final int CALLS = 5;

  private InterfaceBenchmark(int executors) {
    super(executors);
  }

  public static void main(String[] args) throws Exception {
    try (InterfaceBenchmark benchmark = new InterfaceBenchmark(Integer.parseInt(args[0]))) {
      benchmark.run();
    }
  }

  private void run() throws Exception {
    start();
    for (String path : new String[] {"/headroom", "/headroom/json", "/headroom/metrics"}) {
      time("`" + path + "`", () -> get(path));
    }
    time(
        "Every gauge",
        () -> gauges.getMetrics().values().forEach(gauge -> ((Gauge<?>) gauge).getValue()));

    long start = System.nanoTime();
    send(fleet.inTrouble(0, Outlook.Level.PRESSURE));
    print("An alert in the log=%d ms", millisUntil("[OVERHEAD_PRESSURE/", start));

    start = System.nanoTime();
    spark.listenerBus().post(new SparkListenerApplicationEnd(System.currentTimeMillis()));
    driver.shutdown();
    print("The summary and the report files=%d ms", millisUntil("[SUMMARY/", start));
  }

  private void get(String path) throws Exception {
    try (InputStream page = URI.create(spark.uiWebUrl().get() + path).toURL().openStream()) {
      page.transferTo(OutputStream.nullOutputStream());
    }
  }

  private static void time(String name, Host.Step call) throws Exception {
    double[] millis = new double[CALLS];
    for (int i = 0; i < CALLS; i++) {
      long start = System.nanoTime();
      call.run();
      millis[i] = (System.nanoTime() - start) / 1e6;
    }
    double first = millis[0];
    Arrays.sort(millis);
    print("%s=%.0f ms (first %.0f)", name, millis[CALLS / 2], first);
  }
}
