package io.headroom.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.headroom.rig.Child;
import io.headroom.rig.Finding;
import io.headroom.rig.Jdk;
import io.headroom.rig.Job;
import io.headroom.rig.Log;
import io.headroom.rig.Loopback;
import io.headroom.rig.Needs;
import io.headroom.rig.Project;
import io.headroom.rig.Run;
import io.headroom.rig.Spark;
import io.headroom.rig.Yarn;
import io.headroom.rig.YarnSetup;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Faults around the built jar. Each job ends as it would have, with one line from us at most. */
@Execution(ExecutionMode.CONCURRENT)
class FaultsIT {
  private static final Path FAKE_TIME =
      Path.of("/usr/lib/x86_64-linux-gnu/faketime/libfaketimeMT.so.1");
  private static Yarn yarn;

  enum NodeManagerFault {
    REFUSES,
    STALLS,
    WANTS_KERBEROS
  }

  @BeforeAll
  static void startYarn() throws Exception {
    yarn = Yarn.start(YarnSetup.ENFORCING, folder("yarn"));
  }

  @AfterAll
  static void stopYarn() {
    yarn.close();
  }

  @ParameterizedTest
  @EnumSource
  void withoutItsNodeManagerTheLimitIsEstimated(NodeManagerFault fault) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        request -> {
          if (fault == NodeManagerFault.WANTS_KERBEROS) {
            request.getResponseHeaders().add("WWW-Authenticate", "Negotiate");
            request.sendResponseHeaders(401, -1);
          }
        });
    server.start();
    try {
      int port =
          fault == NodeManagerFault.REFUSES ? Loopback.freePort() : server.getAddress().getPort();
      Path folder = folder(fault.name());
      Job job =
          Job.java(Spark.V4, "native-plateau")
              .with("spark.executor.memory=1100m")
              .on(Jdk.CURRENT.under("env NM_HTTP_PORT=" + port, folder));

      Run run = yarn.run(job, folder);

      assertThat(remarks(run)).isEmpty();
      assertThat(run.findings("REGIONS")).extracting(Finding::cause).containsExactly("UNKNOWN");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aDriverThatStopsAnsweringHearsTheRestLater() throws Exception {
    Job job = Job.java(Spark.V3, "native-plateau").with("spark.executor.memory=1100m");
    try (Child driver = yarn.submit(job, folder("frozen-driver"))) {
      driver.awaitLog("[REGIONS/");
      driver.awaitLog("Starting task");
      signal("STOP", driver);
      Thread.sleep(20_000);
      signal("CONT", driver);
      Run run = yarn.await(job, driver);

      assertThat(remarks(run)).isEmpty();
      assertThat(run.findings("PEAK").get(0).line())
          .containsPattern("unexplained native memory 5\\d\\d MiB");
    }
  }

  @Test
  void aHeapWithNoByteLeftIsWaitedOut() throws Exception {
    Path folder = folder("full-heap");
    // Spark's own threads would fail too, so they are left with nothing to do.
    Job job =
        Job.java(Spark.V4, "heap-brim")
            .with(
                "spark.driver.memory=512m",
                "spark.headroom.report.dir=" + folder.resolve("reports"),
                "spark.cleaner.referenceTracking=false",
                "spark.executor.heartbeatInterval=1000h",
                "spark.network.timeout=1001h");

    Run run = job.run("local[1]", folder);

    assertThat(remarks(run))
        .as("only what is true of the job")
        .allMatch(line -> line.matches("\\[(HEAP_PRESSURE|GC|SUMMARY)/.*"));
    assertThat(run.findings("PEAK").get(0).line())
        .containsPattern("unexplained native memory [23]\\d\\d MiB");
    assertThat(report(folder)).content().contains("\"SUMMARY\"");
  }

  @Test
  void aDriverThatExitsBeforeSparkHasStoppedItsPluginsStillGivesTheSummary() throws Exception {
    Path folder = folder("early-exit");
    Job job =
        Job.java(Spark.V3, "exit-while-stopping")
            .with("spark.headroom.report.dir=" + folder.resolve("reports"));

    Run run = job.run("local[1]", folder);

    assertThat(remarks(run)).isEmpty();
    assertThat(run.findings("SUMMARY")).hasSize(1);
    assertThat(report(folder)).content().contains("HEALTHY");
  }

  @Test
  void aClockThatJumpsChangesNothing() throws Exception {
    Needs.that(Files.exists(FAKE_TIME), "this needs Debian's libfaketime");
    Path folder = folder("clock");
    Path offset = Files.writeString(folder.resolve("offset"), "+0");
    Map<String, String> environment =
        Map.of(
            "LD_PRELOAD", FAKE_TIME.toString(),
            "FAKETIME_TIMESTAMP_FILE", offset.toString(),
            "FAKETIME_CACHE_DURATION", "1",
            "FAKETIME_DONT_FAKE_MONOTONIC", "1",
            "FAKETIME_FORCE_MONOTONIC_FIX", "0");
    // Spark's own timeouts go by the wall clock.
    Job job = Job.java(Spark.V4, "native-plateau").with("spark.network.timeout=90d");
    try (Child driver = job.submit("local[1]", environment, folder)) {
      driver.awaitLog("Starting task");
      Files.writeString(offset, "-1d");
      Thread.sleep(4000);
      Files.writeString(offset, "+30d");
      Run run = new Run(driver.await(), driver.log(), List.of());

      assertThat(run.workingTime()).isGreaterThan(Duration.ofDays(29));
      assertThat(remarks(run)).isEmpty();
    }
  }

  @Test
  void theFleetsJarServesAJobThatBringsItsOwnAndAnotherPlugin() throws Exception {
    Path folder = folder("fleet-jar");
    Job job =
        besideAnotherVersion(folder)
            .with(
                "spark.plugins=org.apache.spark.deploy.DriverTimeoutPlugin,io.headroom.HeadroomPlugin");

    Run run = yarn.run(job, folder);

    assertThat(remarks(run)).isEmpty();
    assertThat(run.findings("REGIONS")).hasSize(1);
  }

  @Test
  void executorsThatRunAnotherVersionCostOneLine() throws Exception {
    Path folder = folder("mixed-versions");
    Job job = besideAnotherVersion(folder).with("spark.executor.userClassPathFirst=true");

    assertThat(remarks(yarn.run(job, folder)))
        .singleElement()
        .asString()
        .contains("another version");
  }

  @Test
  @Tag("slow")
  void onAnOlderSparkItTurnsItselfOff() throws Exception {
    Job job = Needs.toolsOf(Job.java(Spark.pyspark("3.4.1", "2.12"), "calm"));

    Run run = job.run("local[2]", folder("older-spark"));

    assertThat(run.findings()).hasSize(1);
    assertThat(remarks(run)).singleElement().asString().contains("off on 3.4.1");
  }

  /** On a Spark that has the built jar among its own, with a jar of another wire format. */
  private static Job besideAnotherVersion(Path folder) throws IOException {
    Path jars = Files.createDirectories(folder.resolve("spark/jars"));
    for (File jar : Spark.V4.home().resolve("jars").toFile().listFiles()) {
      Files.createSymbolicLink(jars.resolve(jar.getName()), jar.toPath());
    }
    Files.copy(Project.PLUGIN_JAR, jars.resolve("headroom.jar"));

    String wire =
        Files.readString(Project.ROOT.resolve("plugin/src/main/java/io/headroom/spark/Wire.java"));
    Path source =
        Files.writeString(
            folder.resolve("Wire.java"), wire.replace("VERSION = ", "VERSION = 1 + "));
    String classPath =
        Stream.of(jars.toFile().listFiles()).map(File::toString).collect(Collectors.joining(":"));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", classPath, source.toString()))
        .isZero();
    Path other = Files.copy(Project.PLUGIN_JAR, folder.resolve("headroom-next.jar"));
    try (FileSystem contents = FileSystems.newFileSystem(other)) {
      Files.write(
          contents.getPath("io/headroom/spark/Wire.class"),
          Files.readAllBytes(folder.resolve("Wire.class")));
    }
    Spark fleet = new Spark(Spark.V4.name(), Spark.V4.scala(), jars.getParent(), null);
    return Job.java(fleet, "calm").with("spark.jars=" + other);
  }

  /** Of a run that must have finished: the lines that a healthy one does not have. */
  private static List<String> remarks(Run run) {
    assertThat(run.finished()).as(run.driverLog().file().toString()).isTrue();
    return run.driverLog()
        .from("Headroom")
        .map(Log.Entry::firstLine)
        .filter(line -> !line.matches("\\[(REGIONS|PEAK|SUMMARY/HEALTHY).*"))
        .toList();
  }

  private static File report(Path folder) {
    return folder
        .resolve("reports")
        .toFile()
        .listFiles((parent, name) -> name.endsWith(".json"))[0];
  }

  private static void signal(String signal, Child process) throws Exception {
    assertThat(
            new ProcessBuilder("bash", "-c", "kill -s $0 $1", signal, "" + process.pid())
                .start()
                .waitFor())
        .isZero();
  }

  private static Path folder(String name) throws IOException {
    return Project.freshFolder("FaultsIT/" + name);
  }
}
