package io.headroom.cost;

import io.headroom.rig.Child;
import io.headroom.rig.Jdk;
import io.headroom.rig.Job;
import io.headroom.rig.Project;
import io.headroom.rig.Spark;
import io.headroom.rig.Table;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** Times each interface that users call, on an input and on ten times as much. */
final class InterfaceCost {
  private static final int RUNS = 5;

  private InterfaceCost() {}

  static Table measure() throws IOException, InterruptedException {
    Map<String, String> small = times(1);
    Map<String, String> large = times(10);
    Table table = new Table("Interface", "Small", "Ten times as large");
    small.forEach((name, time) -> table.add(name, time, String.valueOf(large.get(name))));
    return table;
  }

  private static Map<String, String> times(int scale) throws IOException, InterruptedException {
    Map<String, String> times = new LinkedHashMap<>();
    Path folder = Project.freshFolder("cost/interfaces-" + scale);
    for (String line : Cost.simulate(folder, "InterfaceBenchmark", String.valueOf(870 * scale))) {
      times.put(
          StringUtils.substringBefore(line, "=") + ", 870 executors",
          StringUtils.substringAfter(line, "="));
    }
    Path report = onlyFile(folder.resolve("reports"), "*.json");
    times.put("`report` on their report", command(folder, "report", report));

    Path job = Files.createDirectories(folder.resolve("job"));
    runJob(job, 4_300 * scale);
    times.put(
        "`report` on an event log, 4,300 tasks",
        command(folder, "report", onlyFile(job.resolve("events"), "local-*")));
    times.put(
        "`report` on a folder, 230 reports",
        command(folder, "report", copies(onlyFile(job.resolve("reports"), "*.json"), 230 * scale)));
    times.put(
        "`check`, 310 misspelt settings",
        command(folder, "check", "--properties-file", misspeltSettings(folder, 310 * scale)));
    times.put(
        "`plan`, 170 nodes",
        command(folder, "plan", "--nodes", 170 * scale, "--cores", 48, "--memory", "384g"));
    return times;
  }

  private static void runJob(Path folder, int tasks) throws IOException, InterruptedException {
    Job job =
        Cost.inProduction(Job.java(Spark.V3, "tiny-tasks"), folder)
            .with("spark.scenario.tasks=" + tasks, "spark.log.level=WARN");
    Cost.printed(job, "local[*]", folder, "Result: ");
  }

  /** A folder of reports that differ in their application's id and name. */
  private static Path copies(Path report, int count) throws IOException {
    Path folder = Files.createDirectories(report.resolveSibling("copies"));
    String json = Files.readString(report);
    for (int i = 0; i < count; i++) {
      Files.writeString(
          folder.resolve(i + ".json"),
          json.replace("local-", "copy" + i + "-").replace("tiny-tasks", "job-" + i / 3));
    }
    return folder;
  }

  private static Path misspeltSettings(Path folder, int count) throws IOException {
    return Files.write(
        folder.resolve("many.conf"),
        IntStream.range(0, count)
            .mapToObj(i -> "spark.executor.memoryOverhed" + i + " 2g")
            .toList());
  }

  private static Path onlyFile(Path folder, String glob) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob)) {
      return files.iterator().next();
    }
  }

  /** The median wall time, with the JVM's start. */
  private static String command(Path folder, Object... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of(Jdk.CURRENT.java(), "-jar", Project.PLUGIN_JAR.toString()));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    Path log = folder.resolve(arguments[0] + ".log");
    DescriptiveStatistics millis = new DescriptiveStatistics();
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      try (Child child = Child.start(command, Map.of(), log)) {
        // 1 is an answer: the settings hold an error.
        if (child.await() > 1) {
          throw new IOException("The command failed: see " + log);
        }
      }
      millis.addValue((System.nanoTime() - start) / 1e6);
    }
    return "%.0f ms".formatted(millis.getPercentile(50));
  }
}
