package io.headroom.spark;

import static io.headroom.spark.LocalContext.assertRunsAJob;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.headroom.probe.FaultyMachine;
import io.headroom.probe.FaultyMachine.Fault;
import io.headroom.probe.ForbiddenCgroup;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import javax.servlet.Filter;
import javax.servlet.FilterChain;
import javax.servlet.FilterConfig;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.security.AccessControlException;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Whatever goes wrong in Headroom, a real job ends as it would have, with one line at most. */
@Timeout(120)
class FaultsTest {
  static final List<Named<Fault>> BROKEN_PROBES =
      List.of(
          named(
              "unreadable",
              buffer -> {
                throw new IOException("Permission denied");
              }),
          named(
              "a bug",
              buffer -> {
                throw new IllegalStateException("a bug");
              }),
          named(
              "an error",
              buffer -> {
                throw new StackOverflowError();
              }),
          named("words", FaultyMachine.text("not a number")),
          named("petabytes", FaultyMachine.text("999999999999 999999999999 0")),
          named("an overflow", FaultyMachine.text("4000000000000000 4000000000000000 0")));

  private static final Semaphore UNSTUCK = new Semaphore(0);

  @RegisterExtension final LocalContext local = new LocalContext();

  @ParameterizedTest
  @FieldSource("BROKEN_PROBES")
  void aBrokenProbeIsSwitchedOff(Fault fault) throws InterruptedException {
    try (JavaSparkContext spark = local.startOn(new FaultyMachine(fault))) {
      local.awaitLine("[BLIND_SPOT/");
      assertRunsAJob(spark);
    }

    assertThat(local.remarks()).singleElement().asString().startsWith("INFO [BLIND_SPOT/PROBE]");
    assertThat(local.log()).contains("[SUMMARY/HEALTHY]").doesNotContain("TiB");
  }

  @Test
  void aCgroupThatMayNotBeReadCostsOneLine() throws InterruptedException {
    try (JavaSparkContext spark = local.startOn(new ForbiddenCgroup())) {
      local.awaitLine("[BLIND_SPOT/");
      assertRunsAJob(spark);
    }

    assertThat(local.remarks()).singleElement().asString().contains("cannot read the cgroup");
    assertThat(local.log()).contains("[SUMMARY/HEALTHY]");
  }

  @Test
  void aProbeThatHangsHoldsUpNeitherTasksNorTheEnd() throws InterruptedException {
    FaultyMachine machine =
        new FaultyMachine(
            buffer -> {
              UNSTUCK.acquire();
              return 0;
            });
    try (JavaSparkContext spark = local.startOn(machine)) {
      awaitFaults(machine, 1);
      assertRunsAJob(spark);
    } finally {
      UNSTUCK.release(100);
    }
    LocalContext.awaitOurThreads();
    UNSTUCK.drainPermits();

    assertThat(local.remarks()).isEmpty();
  }

  @Test
  void aFullHeapInTheSamplerIsWaitedOutInSilence() throws InterruptedException {
    FaultyMachine machine =
        new FaultyMachine(
            buffer -> {
              throw new OutOfMemoryError("Java heap space");
            });
    try (JavaSparkContext spark = local.startOn(machine)) {
      awaitFaults(machine, 5);
      assertRunsAJob(spark);
    }

    assertThat(local.remarks()).isEmpty();
  }

  /** A site's filter that does not start on Headroom's pages. */
  public static final class FussyFilter implements Filter {
    @Override
    public void init(FilterConfig config) throws ServletException {
      if (config.getServletContext().getContextPath().startsWith("/headroom")) {
        throw new ServletException("no such page in the access list");
      }
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      chain.doFilter(request, response);
    }
  }

  @Test
  void aUiThatTakesNoPagesCostsOneLine() throws IOException {
    Map<String, String> settings =
        Map.of(
            "spark.ui.enabled",
            "true",
            "spark.ui.port",
            "0",
            "spark.ui.filters",
            FussyFilter.class.getName());
    try (JavaSparkContext spark = local.start(settings)) {
      assertRunsAJob(spark);
      try (InputStream page =
          URI.create(spark.sc().uiWebUrl().get() + "/jobs/").toURL().openStream()) {
        assertThat(page).asString(UTF_8).contains("Completed Jobs");
      }
    }

    assertThat(local.remarks()).singleElement().asString().contains("failed to add its pages");
  }

  /** Fails as the first folder of the path says. */
  public static final class BadFileSystem extends RawLocalFileSystem {
    @Override
    public FSDataOutputStream create(org.apache.hadoop.fs.Path file, boolean overwrite)
        throws IOException {
      if (file.toString().contains("/slow/")) {
        UNSTUCK.acquireUninterruptibly();
      }
      throw new AccessControlException("Permission denied: user=etl, access=WRITE");
    }
  }

  @Test
  void aForbiddenReportFolderCostsOneLine() throws InterruptedException {
    runReportingTo("bad:///forbidden");

    assertThat(local.remarks()).singleElement().asString().contains("Permission denied");
  }

  @Test
  void aFullReportFolderCostsOneLine(@TempDir Path folder) throws Exception {
    try (JavaSparkContext spark = local.start(Map.of(ReportWriter.FOLDER, folder.toString()))) {
      while (folder.toFile().list((parent, name) -> name.endsWith(".html")).length == 0) {
        Thread.sleep(10);
      }
      Files.createSymbolicLink(
          folder.resolve("." + spark.sc().applicationId() + ".json.tmp"), Path.of("/dev/full"));
      assertRunsAJob(spark);
    }

    assertThat(local.remarks()).singleElement().asString().contains("No space left on device");
  }

  @Test
  void aReportFolderThatHangsDoesNotKeepTheDriverAlive() throws InterruptedException {
    try {
      runReportingTo("bad:///slow");

      assertThat(local.remarks()).singleElement().asString().contains("did not answer");
    } finally {
      UNSTUCK.release(100);
    }
    LocalContext.awaitOurThreads();
    UNSTUCK.drainPermits();
  }

  private void runReportingTo(String folder) {
    Map<String, String> settings =
        Map.of(
            ReportWriter.FOLDER, folder, "spark.hadoop.fs.bad.impl", BadFileSystem.class.getName());
    try (JavaSparkContext spark = local.start(settings)) {
      assertRunsAJob(spark);
    }
  }

  private static void awaitFaults(FaultyMachine machine, int count) throws InterruptedException {
    while (machine.faults() < count) {
      Thread.sleep(10);
    }
  }
}
