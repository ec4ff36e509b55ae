package io.headroom.spark;

import static io.headroom.spark.LocalContext.assertRunsAJob;
import static io.headroom.spark.LocalContext.ourThreads;
import static org.assertj.core.api.Assertions.assertThat;

import com.codahale.metrics.Gauge;
import io.headroom.probe.Machine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class HostComesFirstTest {
  private static final String ENABLED = "spark.headroom.enabled";

  @RegisterExtension final LocalContext local = new LocalContext();

  @Test
  void withoutProcItSaysSoOnceAndStillSummarises() throws InterruptedException {
    try (JavaSparkContext spark = local.startOn(new Machine(Path.of("no-such-root")))) {
      local.awaitLine("[REGIONS/UNENFORCED]");
      assertRunsAJob(spark);
      Map<String, Gauge> gauges =
          spark
              .sc()
              .env()
              .metricsSystem()
              .getSourcesByName("plugin." + LocalContext.Plugin.class.getName())
              .head()
              .metricRegistry()
              .getGauges();
      assertThat((Long) gauges.get("footprint_bytes").getValue()).isPositive();
      assertThat(ourThreads()).isNotEmpty().allMatch(Thread::isDaemon);
    }

    assertThat(local.log())
        .containsOnlyOnce("There is no /proc")
        .contains("INFO [PEAK/DRIVER]", "INFO [SUMMARY/HEALTHY]")
        .doesNotContain("WARN");
  }

  @Test
  void aBadValueCostsOneLineThatNamesTheKeyAndTheDefault() throws InterruptedException {
    try (JavaSparkContext spark = local.start(Map.of(ENABLED, "maybe"))) {
      local.awaitLine("[REGIONS/");
      assertRunsAJob(spark);
    }

    assertThat(local.log())
        .containsOnlyOnce("spark.headroom.enabled=maybe")
        .contains("the default, true");
  }

  @Test
  void referencesInAmountsAreExpandedAsSparkExpandsThem() {
    SparkConf conf =
        new SparkConf(false)
            .set("spark.site.heap", "3g")
            .set("spark.executor.memory", "${spark.site.heap}")
            .set("spark.app.name", "${spark.site.heap}");

    assertThat(Confs.settings(conf).text("spark.executor.memory")).contains("3g");
    assertThat(Confs.settings(conf).text("spark.app.name")).contains("${spark.site.heap}");
  }

  @Test
  void switchedOffItStartsNothingAndSaysNothing() {
    try (JavaSparkContext spark = local.start(Map.of(ENABLED, " False"))) {
      assertRunsAJob(spark);
      assertThat(ourThreads()).isEmpty();
    }

    assertThat(local.log()).isEmpty();
  }

  @Test
  void anErrorInAListenerCostsOneLineAndNotTheContext() throws Exception {
    try (JavaSparkContext spark = local.start(Map.of(ENABLED, "false"))) {
      ListenerQueue.open(
          new Host(),
          spark.sc().listenerBus(),
          new SparkListener() {
            @Override
            public void onJobStart(SparkListenerJobStart start) {
              throw new NoClassDefFoundError("the jar was replaced");
            }
          });
      for (int job = 0; job < 2; job++) {
        assertRunsAJob(spark);
        spark.sc().listenerBus().waitUntilEmpty();
      }
      assertThat(spark.sc().isStopped()).isFalse();
    }

    assertThat(local.log()).hasLineCount(1).contains("the jar was replaced");
  }

  @Test
  void listenersHearEveryTaskInTheirOrderAndWhateverTheOneBeforeThrows() throws Exception {
    List<String> heard = new CopyOnWriteArrayList<>();
    Function<String, SparkListener> failing =
        name ->
            new SparkListener() {
              @Override
              public void onTaskEnd(SparkListenerTaskEnd end) {
                heard.add(name + end.taskInfo().index());
                throw new IllegalStateException();
              }
            };
    try (JavaSparkContext spark = local.start(Map.of(ENABLED, "false"))) {
      ListenerQueue.open(
          new Host(), spark.sc().listenerBus(), failing.apply("a"), failing.apply("b"));
      assertThat(spark.sc().range(0, 500, 1, 500).count()).isEqualTo(500);
      spark.sc().listenerBus().waitUntilEmpty();
    }

    assertThat(heard).hasSize(1000).doesNotHaveDuplicates();
    for (int i = 0; i < heard.size(); i += 2) {
      assertThat(heard.get(i + 1)).isEqualTo(heard.get(i).replace('a', 'b'));
    }
  }

  @Test
  void theListenersThreadRestsAfterATask() {
    try (JavaSparkContext spark = local.start(Map.of())) {
      Thread listening =
          Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> thread.getName().equals("spark-listener-group-headroom"))
              .findAny()
              .orElseThrow();

      // On an empty queue it waits with no time limit.
      for (int jobs = 0; listening.getState() != Thread.State.TIMED_WAITING; jobs++) {
        assertThat(jobs).isLessThan(1000);
        assertRunsAJob(spark);
      }
    }
  }

  @Test
  void aMessageThatMakesNoSenseIsRefusedWithOneLine() {
    DriverSide driver = new DriverSide();

    assertThat(driver.receive("not bytes")).isEqualTo(new byte[8]);
    assertThat(driver.receive(new byte[] {9, 9})).isEqualTo(new byte[8]);
    assertThat(local.log()).hasLineCount(1).contains("failed to read a message");
  }

  @Test
  @Timeout(600)
  void aHundredContextsLeaveNoThreadAndNoOpenFile(@TempDir Path folder) throws Exception {
    Map<String, String> everyFeature =
        Map.of(
            "spark.headroom.guard.enabled",
            "true",
            "spark.headroom.report.dir",
            folder.toString(),
            "spark.eventLog.enabled",
            "true",
            "spark.eventLog.dir",
            folder.toString());
    List<Path> before = openFiles(folder);

    for (int round = 1; round <= 100; round++) {
      try (JavaSparkContext spark = local.start(everyFeature)) {
        assertRunsAJob(spark);
      }
    }

    LocalContext.awaitOurThreads();
    assertThat(openFiles(folder)).isSubsetOf(before).hasSizeLessThanOrEqualTo(before.size());
    assertThat(local.remarks()).isEmpty();
    assertThat(folder.toFile().list((parent, name) -> name.endsWith(".json"))).hasSize(100);
  }

  /** Those of the kinds that Headroom opens. */
  private static List<Path> openFiles(Path reports) throws IOException {
    List<Path> open = new ArrayList<>();
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      open.add(descriptor.getCanonicalFile().toPath());
    }
    open.removeIf(file -> file.getParent() == null || file.getParent().endsWith("fd"));
    open.removeIf(
        file -> !file.startsWith("/proc") && !file.startsWith("/sys") && !file.startsWith(reports));
    return open;
  }
}
