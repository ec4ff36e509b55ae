package io.headroom.cost;

import io.headroom.rig.Child;
import io.headroom.rig.Job;
import io.headroom.rig.Project;
import io.headroom.rig.Spark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code integration-tests/cost} command. */
@Command(name = "cost", description = "Measures what Headroom costs. Needs an idle machine.")
public final class Cost implements Callable<Integer> {
  enum Part {
    EXECUTOR,
    STARTUP,
    JOBS,
    FLEET,
    INTERFACES
  }

  @Parameters(description = "Any of ${COMPLETION-CANDIDATES}. All, if none is named.")
  private List<Part> parts = List.of(Part.values());

  @Option(names = "--seconds", description = "How long to watch calm executors for, each time.")
  private int seconds = 300;

  @Option(
      names = "--rounds",
      description = "How often to alternate. Short jobs get twice as many, the longest a tenth.")
  private int rounds = 60;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Cost()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    for (Part part : parts) {
      System.err.println("Measuring: " + part);
      System.out.println(
          switch (part) {
            case EXECUTOR -> ExecutorCost.measure(Duration.ofSeconds(seconds));
            case STARTUP -> Slowdown.ofStartUp(rounds);
            case JOBS -> Slowdown.ofJobs(rounds);
            case FLEET ->
                String.join(
                    "\n", simulate(Project.freshFolder("cost/fleet"), "FleetBenchmark", ""));
            case INTERFACES -> InterfaceCost.measure();
          });
    }
    return 0;
  }

  /** Every feature but the guard, and none of the logging that the tests add. */
  static Job inProduction(Job job, Path folder) throws IOException {
    return job.with(
        "spark.ui.enabled=true",
        "spark.ui.port=0",
        "spark.eventLog.enabled=true",
        "spark.eventLog.dir=" + Files.createDirectories(folder.resolve("events")),
        "spark.headroom.report.dir=" + folder.resolve("reports"),
        "spark.driver.defaultJavaOptions=-XX:+UseG1GC -Dtrace=off");
  }

  /** Runs a driver with simulated executors, and returns its results. */
  static List<String> simulate(Path folder, String benchmark, String argument)
      throws IOException, InterruptedException {
    Path classes = Project.MODULE.resolve("benchmarks/target/classes");
    Job job =
        Job.of(Spark.V3, "--class", "io.headroom.spark." + benchmark, "spark-internal", argument)
            .with(
                "spark.plugins=",
                "spark.jars=",
                "spark.driver.extraClassPath=" + classes + ":" + Project.PLUGIN_JAR);
    return printed(inProduction(job, folder), "local[1]", folder, "Result: ");
  }

  /** Runs a job, which must finish, and returns what follows {@code prefix} in its output. */
  static List<String> printed(Job job, String master, Path folder, String prefix)
      throws IOException, InterruptedException {
    Path log = folder.resolve("submit.log");
    try (Child submit = job.submit(master, Map.of(), folder)) {
      if (!submit.endsWithin(Duration.ofHours(2)) || submit.await() != 0) {
        throw new IOException("The job failed: see " + log);
      }
    }
    return Files.readAllLines(log).stream()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()))
        .toList();
  }
}
