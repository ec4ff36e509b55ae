package io.headroom.cost;

import io.headroom.rig.Job;
import io.headroom.rig.Project;
import io.headroom.rig.Spark;
import io.headroom.rig.Table;
import io.headroom.rig.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Alternating runs in local mode, where Headroom's two sides compete with the job for its cores.
 */
final class Slowdown {
  private static final String MASTER = "local[*]";

  /** Short runs in many rounds cancel the machine's drift better than long ones in few. */
  private record Case(String name, int size, double shareOfRounds) {}

  private static final List<Case> CASES =
      List.of(
          new Case("sql", 4_000_000, 2),
          new Case("pandas", 8_000_000, 1),
          new Case("tiny-tasks", 5_000, 2),
          new Case("tiny-tasks", 100_000, 0.1));

  private Slowdown() {}

  static Table ofJobs(int rounds) throws IOException, InterruptedException {
    Table table =
        new Table(
            "Job",
            "Rounds",
            "Plain",
            "With Headroom",
            "Median",
            "Its threads",
            "With Spark's process metrics",
            "Median");
    for (Case each : CASES) {
      List<double[]> times =
          run(each, (int) Math.max(2, Math.round(rounds * each.shareOfRounds())));
      Rounds headroom = new Rounds(times, round -> percentSlower(round[1], round[0]));
      Rounds sparks = new Rounds(times, round -> percentSlower(round[2], round[0]));
      table.add(
          "%s, %,d".formatted(each.name(), each.size()),
          String.valueOf(times.size()),
          "%.1f s".formatted(new Rounds(times, round -> round[0]).mean()),
          headroom.meanWithInterval("%+.1f ± %.1f%%"),
          headroom.medianWithInterval("%+.1f%% (%+.1f to %+.1f)"),
          "%.2f%%".formatted(new Rounds(times, round -> 100 * round[3] / round[1]).mean()),
          sparks.meanWithInterval("%+.1f ± %.1f%%"),
          sparks.medianWithInterval("%+.1f%% (%+.1f to %+.1f)"));
    }
    return table;
  }

  /** By the logarithm: a mean of plain ratios is above 1 even where both arms are the same. */
  private static double percentSlower(double seconds, double plainSeconds) {
    return 100 * Math.log(seconds / plainSeconds);
  }

  private static List<double[]> run(Case each, int rounds)
      throws IOException, InterruptedException {
    String script = Project.PYTHON_JOBS.resolveSibling("slowdown.py").toString();
    Path folder = Project.freshFolder("cost/" + each.name() + "-" + each.size());
    Job program =
        Job.of(
            Spark.PYSPARK_4,
            script,
            each.name(),
            String.valueOf(each.size()),
            String.valueOf(rounds));
    Job job =
        Cost.inProduction(program, folder)
            .with(
                "spark.driver.memory=3g",
                "spark.log.level=WARN",
                "spark.sql.shuffle.partitions=8",
                "spark.ui.showConsoleProgress=false");
    Tools.install(List.of(job));
    return Cost.printed(job, MASTER, folder, "Round: ").stream().map(Slowdown::numbers).toList();
  }

  static Table ofStartUp(int rounds) throws IOException, InterruptedException {
    List<Map<String, String>> arms =
        List.of(
            Map.of("spark.plugins", "", "spark.jars", ""),
            Map.of("spark.driver.extraClassPath", Project.PLUGIN_JAR.toString(), "spark.jars", ""),
            Map.of());
    List<double[]> times = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      String[] marks = new String[arms.size()];
      for (int step = 0; step < arms.size(); step++) {
        int arm = (round + step) % arms.size();
        marks[arm] = startUp(arms.get(arm));
      }
      times.add(numbers(String.join(" ", marks)));
    }
    Table table =
        new Table("From the JVM's start to", "Plain", "With the jar installed", "With `--jars`");
    List<String> marks = List.of("A context", "The end of its first task");
    for (String mark : marks) {
      int plain = marks.indexOf(mark);
      table.add(
          mark,
          "%.0f ms".formatted(new Rounds(times, round -> round[plain]).mean()),
          new Rounds(times, round -> round[plain + 2] - round[plain])
              .meanWithInterval("%+.0f ± %.0f ms"),
          new Rounds(times, round -> round[plain + 4] - round[plain])
              .meanWithInterval("%+.0f ± %.0f ms"));
    }
    return table;
  }

  private static String startUp(Map<String, String> arm) throws IOException, InterruptedException {
    Path folder = Project.freshFolder("cost/start-up");
    Job job = Cost.inProduction(Job.java(Spark.V4, "start-up"), folder).with(arm);
    return Cost.printed(job, MASTER, folder, "Result: ").get(0);
  }

  private static double[] numbers(String line) {
    return Pattern.compile(" ").splitAsStream(line).mapToDouble(Double::parseDouble).toArray();
  }
}
