package io.headroom.spark;

import static io.headroom.model.Bytes.MIB;

import io.headroom.model.Bytes;
import io.headroom.model.Cluster;
import io.headroom.model.Event;
import io.headroom.model.Finding;
import io.headroom.model.Profile;
import io.headroom.probe.Machine;
import io.headroom.report.PrometheusPage;
import io.headroom.sizing.Profiles;
import io.headroom.sizing.Settings;
import io.headroom.watch.History;
import io.headroom.watch.Status;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.scheduler.cluster.ExecutorInfo;
import org.apache.spark.ui.SparkUI;
import org.apache.spark.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;

/** What Spark calls in the driver. It wires the parts together; nothing here throws. */
public final class DriverSide implements DriverPlugin {
  /** Executors sample only if the driver passes them this key. */
  static final String LISTENING = "listening";

  static final String GUARDING = "guarding";

  private final Host host = new Host();
  private final Desk desk = new Desk(host);
  private volatile boolean started;
  private @Nullable Agent self;
  private @Nullable DriverGuard guard;
  private @Nullable Advising advising;
  private @Nullable SparkUI ui;
  private volatile @Nullable Object exitHook;
  private boolean stopped;

  @Override
  public Map<String, String> init(SparkContext spark, PluginContext context) {
    host.guard("start", () -> start(spark));
    Map<String, String> forExecutors = new HashMap<>();
    if (started) {
      forExecutors.put(LISTENING, "true");
    }
    if (guard != null) {
      forExecutors.put(GUARDING, "true");
    }
    return forExecutors;
  }

  private void start(SparkContext spark) {
    if (!Confs.flag(spark.conf(), "spark.headroom.enabled", true)) {
      return;
    }
    Settings settings = Confs.settings(spark.conf());
    if (settings.sparkIsBefore(3, 5)) {
      Host.say(
          Finding.info(
              "BLIND_SPOT",
              "PROBE",
              "Headroom needs Spark 3.5 or later, so it is off on " + spark.version() + "."));
      return;
    }
    Cluster.Manager manager = settings.manager();
    Supplier<Cluster> cluster = () -> Clusters.of(manager, spark.hadoopConfiguration());
    Advising advice = new Advising(host, spark, settings);
    advising = advice;
    advice.start(cluster);
    // The advisor first, so that it has seen the whole run when the desk hears of its end.
    ListenerQueue.open(
        host,
        spark.listenerBus(),
        advice.listener(),
        new EventListener(desk::post, info -> profile(spark, settings, info)));
    desk.observe(advice::record);
    desk.observeLosses(advice::lostToMemory);
    if (Confs.flag(spark.conf(), "spark.headroom.guard.enabled", false)) {
      DriverGuard acting = new DriverGuard(host, spark);
      guard = acting;
      desk.observe((millis, event) -> acting.accept(event));
    }
    desk.start(cluster, advice::say, advice::advice);
    started = true;
    ui = spark.ui().isDefined() ? spark.ui().get() : null;
    // In local mode the executor's side already watches this JVM.
    if (manager != Cluster.Manager.LOCAL) {
      boolean hasContainer =
          spark.deployMode().equals("cluster") || settings.flag("spark.kubernetes.submitInDriver");
      desk.post(
          Event.Added.of(
              Event.DRIVER,
              settings.text("spark.driver.host").orElse(""),
              driverProfile(settings).toBuilder().outsideCluster(!hasContainer).build()));
      self =
          new Agent(
              host,
              Machine.real(),
              settings,
              hasContainer,
              new Outbox(Event.DRIVER, desk::receive));
      self.start(false);
    }
  }

  @Override
  public void registerMetrics(String appId, PluginContext context) {
    Agent agent = self;
    if (started) {
      host.guard(
          "register its metrics", () -> Gauges.ofApplication(context.metricRegistry(), desk));
    }
    Advising advice = advising;
    if (advice != null) {
      host.guard("start its report", () -> advice.startReporting(appId));
    }
    if (started) {
      host.guard(
          "register its metrics",
          () ->
              Gauges.ofJvm(
                  context.metricRegistry(), agent == null ? this::lastHeard : agent::status));
    }
    SparkUI sparkUi = ui;
    if (sparkUi != null) {
      host.guard(UiPages.ATTACHING, () -> serveMetrics(sparkUi));
    }
    if (started) {
      host.guard("prepare for the exit", this::stopAtExit);
    }
  }

  /**
   * When YARN ends an application, one thread stops the context while the program's own exits, and
   * Spark's hook does not wait for the first. That run needs its summary most.
   */
  private void stopAtExit() {
    exitHook =
        ShutdownHookManager.addShutdownHook(
            ShutdownHookManager.SPARK_CONTEXT_SHUTDOWN_PRIORITY() - 1,
            () -> {
              shutdown();
              return BoxedUnit.UNIT;
            });
  }

  /** In local mode, where this JVM is the only one. */
  private Optional<Status> lastHeard() {
    return desk.read(application -> application.live().stream().findAny().map(History::status))
        .flatMap(status -> status);
  }

  private void serveMetrics(SparkUI sparkUi) throws ReflectiveOperationException {
    UiPages.attach(
        sparkUi,
        "/headroom/metrics",
        PrometheusPage.CONTENT_TYPE,
        request -> desk.read(PrometheusPage::new).map(PrometheusPage::text).orElse(""));
  }

  @Override
  public Object receive(Object message) {
    ByteBuffer answer = ByteBuffer.allocate(Long.BYTES);
    host.guard("read a message", () -> answer.putLong(desk.receive(Wire.decode((byte[]) message))));
    return answer.array();
  }

  @Override
  public synchronized void shutdown() {
    if (stopped) {
      return;
    }
    stopped = true;
    if (guard != null) {
      guard.stop();
    }
    Agent agent = self;
    if (agent != null) {
      host.guard("stop", agent::stop);
    }
    if (started) {
      host.guard("stop", desk::stop);
    }
    if (advising != null) {
      host.guard("write its report", advising::stop);
    }
    Object hook = exitHook;
    if (hook != null) {
      host.guard("stop", () -> ShutdownHookManager.removeShutdownHook(hook));
    }
  }

  private static Profile profile(SparkContext spark, Settings settings, ExecutorInfo info) {
    Profile profile;
    if (settings.manager() == Cluster.Manager.LOCAL) {
      profile = driverProfile(settings).toBuilder().offHeap(Profiles.offHeapPool(settings)).build();
    } else if (info.resourceProfileId() == Profile.DEFAULT_ID) {
      profile = Profiles.executor(settings);
    } else {
      Map<String, Long> amounts = new HashMap<>();
      spark
          .resourceProfileManager()
          .resourceProfileFromId(info.resourceProfileId())
          .executorResourcesJMap()
          .forEach((resource, request) -> amounts.put(resource, request.amount()));
      profile = Profiles.custom(settings, info.resourceProfileId(), amounts);
    }
    return info.totalCores() > 0 ? profile.toBuilder().cores(info.totalCores()).build() : profile;
  }

  /** With the heap that it really has: a setting made in code comes too late. */
  private static Profile driverProfile(Settings settings) {
    Profile configured = Profiles.driver(settings);
    long usable = Runtime.getRuntime().maxMemory();
    // The usable heap is the setting less a survivor space, or rounded up to a region.
    boolean agrees = usable > configured.heap() * 0.85 && usable < configured.heap() * 1.02;
    return agrees ? configured : configured.toBuilder().heap(Bytes.roundUp(usable, MIB)).build();
  }
}
