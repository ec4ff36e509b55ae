package io.headroom.advice;

import static io.headroom.model.Bytes.MIB;

import io.headroom.history.Run;
import io.headroom.history.StagePlan;
import io.headroom.history.StagePlan.Kind;
import io.headroom.history.Task;
import io.headroom.report.LogLine;
import io.headroom.sizing.Settings;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;

/** An application on two executors of four cores, with a clock that its tasks move. */
abstract class SimulatedRun {
  private static final int SLOTS = 8;

  Settings session;
  Advisor advisor;
  Run run;
  long now;
  int stages;

  final void start(String pairs) {
    session = SettingsCheckTest.settings(pairs, "3.5.9");
    advisor = new Advisor(session, 0);
    run = advisor.run();
    run.fleet().added(0, "0", "host-0", SLOTS / 2);
    run.fleet().added(0, "1", "host-1", SLOTS / 2);
  }

  /** Runs a whole stage. */
  final void stage(Kind kind, int count, IntFunction<Task.Builder> tasks, String... operators) {
    runTasks(kind, count, tasks, operators);
    run.stageEnded(now, stages++, 0, 0, false);
  }

  /** Starts a stage and runs its tasks, but does not end it. */
  final void runTasks(Kind kind, int count, IntFunction<Task.Builder> tasks, String... operators) {
    run.stageStarted(now, 0, plan(kind, count, operators));
    for (int i = 0; i < count; i++) {
      Task task = tasks.apply(i).build();
      now += task.millis() / SLOTS;
      run.taskEnded(now, stages, 0, task);
    }
  }

  final StagePlan plan(Kind kind, int tasks, String... operators) {
    return StagePlan.of(
        stages, "count at etl.py:7", tasks, kind, false, Set.of(operators), session);
  }

  /** One that reads a shuffle. */
  static Task.Builder task(int partition, long millis) {
    return Task.builder()
        .executor(partition % 2 == 0 ? "0" : "1")
        .partition(partition)
        .millis(millis)
        .runMillis(millis)
        .shuffleReadBytes(100 * MIB)
        .recordsRead(1_000_000);
  }

  final List<String> lines() {
    return linesAfterHeapDeathsOf();
  }

  final List<String> linesAfterHeapDeathsOf(String... executors) {
    return advisor.findings(Measured.builder().outOfHeap(Set.of(executors)).build()).stream()
        .map(LogLine::of)
        .toList();
  }
}
