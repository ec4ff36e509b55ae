package io.headroom.advice;

import static io.headroom.model.Bytes.GIB;
import static io.headroom.model.Bytes.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.headroom.history.Batch;
import io.headroom.history.StagePlan.Kind;
import io.headroom.history.Task;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The edges that real jobs reach only slowly. DiagnosesIT draws each diagnosis from a real job. */
class AdvisorTest extends SimulatedRun {
  @BeforeEach
  void startWithDefaults() {
    start("executor.memory=8g");
  }

  @Test
  void aHealthyRunWithALittleSpillGetsNoAdvice() {
    stage(Kind.SQL, 200, i -> task(i, 20_000).gcMillis(600).memorySpill(i < 20 ? 200 * MIB : 0));

    assertThat(lines()).isEmpty();
  }

  @Test
  void ranksByCostAndAddsUpAlikeStages() {
    stage(Kind.RDD, 16, i -> task(i, 60_000).gcMillis(12_000));
    stage(Kind.SQL, 200, i -> task(i, 60_000).memorySpill(2 * GIB));
    stage(Kind.SQL, 200, i -> task(i, 6000).memorySpill(100 * MIB));
    stage(Kind.RDD, 160, i -> task(i, 60_000).gcMillis(12_000));

    assertThat(lines())
        .containsExactly(
            "[SPILL/BIG_PARTITIONS] In stage 1 (count at etl.py:7), 200 of 200 tasks spilled 400.0 GiB (0 MiB on disk): a task needs up to 3.2 GiB and gets 1.2 GiB."
                + " Have adaptive execution start from 1096 shuffle partitions instead of 200 and merge partitions only up to 19 MiB. Cost: about 72 min of task time, over 2 stages."
                + " Fix: --conf spark.sql.adaptive.coalescePartitions.initialPartitionNum=1096 --conf spark.sql.adaptive.advisoryPartitionSizeInBytes=19m",
            "[GC/LIVE_OBJECTS] Stage 3 (count at etl.py:7) spent 20% of its task time in garbage collection. Keep less alive in each task: 320 partitions instead of 160, or DataFrames in place of objects."
                + " Try flags such as -XX:G1HeapRegionSize=32m last. Cost: about 35 min of task time, over 2 stages.");
  }

  @Test
  void aCountThatTheCodeChoseGetsNoSetting() {
    stage(Kind.SQL, 24, i -> task(i, 60_000).memorySpill(2 * GIB));

    assertThat(lines())
        .singleElement()
        .asString()
        .contains("Repartition to about")
        .doesNotContain("Fix:");
  }

  @Test
  void fewerCoresAreAdvisedButWouldSlowTheJobIfPasted() {
    start("executor.memory=1g");
    stage(Kind.SQL, 200, i -> task(i, 5000).memorySpill(100 * MIB));

    assertThat(lines())
        .singleElement()
        .asString()
        .startsWith("[SPILL/TOO_MANY_AT_ONCE]")
        .contains("Set spark.executor.cores=1 and add executors", "Fix: --conf spark.sql.adaptive")
        .doesNotContain("--conf spark.executor.cores");
  }

  @Test
  void skewIsOneFindingAndGetsNeitherMemoryNorSpeculation() {
    stage(
        Kind.RDD,
        200,
        i ->
            i == 7
                ? task(i, 900_000).recordsRead(90_000_000).memorySpill(20 * GIB)
                : task(i, 5000));

    assertThat(lines())
        .singleElement()
        .asString()
        .startsWith("[SPILL/SKEW]")
        .contains("partition 7", "will not cure")
        .doesNotContain("Fix:");
  }

  @Test
  void fewerPartitionsAreNotAdvisedWhereAnotherStageNeedsThem() {
    start("sql.adaptive.enabled=false sql.shuffle.partitions=2000");
    stage(Kind.SQL, 2000, i -> task(i, 60).runMillis(10).shuffleReadBytes(100));
    assertThat(lines()).singleElement().asString().endsWith("spark.sql.shuffle.partitions=24");

    stage(Kind.SQL, 2000, i -> task(i, 200));

    assertThat(lines())
        .singleElement()
        .asString()
        .contains("TOO_MANY_TASKS")
        .doesNotContain("Fix:");
  }

  @Test
  void concurrentCollectorsCyclesAreNoPauses() {
    start("executor.extraJavaOptions=-XX:+UseZGC");
    stage(Kind.RDD, 160, i -> task(i, 60_000).gcMillis(30_000));

    assertThat(lines()).isEmpty();
  }

  @Test
  void aVeryLargeHeapIsBlamedForItsPauses() {
    start("executor.memory=120g");
    stage(Kind.RDD, 160, i -> task(i, 60_000).gcMillis(30_000));

    assertThat(lines()).singleElement().asString().startsWith("[GC/LARGE_HEAP]");
  }

  @Test
  void aLostExecutorCountsAsOutOfHeapOnlyIfTheSamplesSaySo() {
    stage(
        Kind.RDD,
        12,
        i ->
            i < 10
                ? task(i, 1000)
                : task(10, 1000)
                    .recordsRead(0)
                    .shuffleReadBytes(0)
                    .outcome(Task.Outcome.EXECUTOR_LOST));

    assertThat(lines()).isEmpty();
    assertThat(advisor.findings(Measured.builder().outOfHeap(Set.of("0")).build()))
        .singleElement()
        .satisfies(finding -> assertThat(finding.text()).contains("partition 10 failed 2 times"));
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "2, 0"})
  void theLeastNumberOfExecutorsIsNotIdleWaste(int least, int findings) {
    start("dynamicAllocation.enabled=true dynamicAllocation.minExecutors=" + least);
    stage(Kind.RDD, 8, i -> task(i, 1000).shuffleWriteBytes(MIB));
    run.advanceTo(now + 3_600_000);

    assertThat(lines()).hasSize(findings);
  }

  @Test
  void stateThatLevelsOffIsHealthy() {
    for (int batch = 1; batch <= 10; batch++) {
      long keys = 1_000_000L - (1_000_000 >> batch);
      run.batchEnded(Batch.of("totals", 500_000, keys, keys * 200, false, false));
    }

    assertThat(lines()).isEmpty();
  }

  @Test
  void smallSplitsForOneScanAreNoFixForARunWithALargeScan() {
    stage(Kind.SQL, 2, i -> scan(i, 60_000, 16 * MIB), "FileScanRDD");
    assertThat(lines()).singleElement().asString().endsWith("maxPartitionBytes=2m");

    run.stageStarted(now, 0, plan(Kind.SQL, 10_000, "FileScanRDD"));
    run.stageEnded(now, stages++, 0, 0, false);

    assertThat(lines())
        .singleElement()
        .asString()
        .contains("it would add up to 630,014 tasks")
        .doesNotContain("Fix:");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void morePartitionsForOneShuffleAreNoFixForARunOfManyOthers(boolean adaptive) {
    start("executor.memory=8g sql.adaptive.enabled=" + adaptive);
    stage(Kind.SQL, 200, i -> task(i, 6000).memorySpill(2 * GIB));
    assertThat(lines()).singleElement().asString().contains("Fix:");

    for (int other = 0; other < 50; other++) {
      stage(Kind.SQL, 200, i -> task(i, 200));
    }

    assertThat(lines())
        .singleElement()
        .asString()
        .contains("this stage alone")
        .doesNotContain("Fix:");
  }

  @Test
  void aDefaultParallelismIsNoFixWhereItWouldCutALargerShuffle() {
    stage(Kind.RDD, 2, i -> task(i, 600_000));
    assertThat(lines()).singleElement().asString().endsWith("spark.default.parallelism=16");

    stage(Kind.RDD, 5000, i -> task(i, 500));

    assertThat(lines())
        .singleElement()
        .asString()
        .contains("needs its 5,000 tasks")
        .doesNotContain("Fix:");
  }

  @Test
  void aFileThatCannotBeSplitGetsNoSmallerSplits() {
    stage(Kind.SQL, 2, i -> scan(i, 600_000, 4 * GIB), "FileScanRDD");

    assertThat(lines()).singleElement().asString().contains("will not help").doesNotContain("Fix:");
  }

  @Test
  void tooManyTasksAreNotCuredByMergingLess() {
    start("sql.shuffle.partitions=2000");
    stage(Kind.SQL, 2000, i -> task(i, 60).runMillis(10).shuffleReadBytes(100_000));

    assertThat(lines())
        .singleElement()
        .asString()
        .contains("coalesce to about 24")
        .doesNotContain("Fix:");
  }

  @Test
  void fewerPartitionsLeaveRoomForAJoinThatWritesMuch() {
    start("sql.adaptive.enabled=false sql.shuffle.partitions=2000");
    stage(Kind.SQL, 2000, i -> task(i, 60).runMillis(10).shuffleReadBytes(100));
    stage(Kind.SQL, 2000, i -> task(i, 200).shuffleReadBytes(100).shuffleWriteBytes(GIB));

    assertThat(lines()).singleElement().asString().doesNotContain("Fix:");
  }

  @Test
  void aLimitLiftedWithTheLargestLongIsRead() {
    start("sql.files.maxPartitionBytes=" + Long.MAX_VALUE);
    stage(Kind.SQL, 2, i -> scan(i, 60_000, GIB), "FileScanRDD");

    assertThat(lines()).singleElement().asString().endsWith("maxPartitionBytes=128m");
  }

  @Test
  void aStageInWhichMostTasksRunOutOfHeapIsNotSkewed() {
    stage(
        Kind.RDD,
        2000,
        i -> i < 200 ? task(i, 1000) : task(i / 2, 1000).outcome(Task.Outcome.OUT_OF_HEAP));

    assertThat(lines()).singleElement().asString().startsWith("[OUT_OF_MEMORY/UNDERSIZED]");
  }

  @Test
  void aPartitionThatKillsItsExecutorInEachStageAttemptIsSkewed() {
    stage(
        Kind.RDD,
        20,
        i -> task(i, 1000).outcome(i == 7 ? Task.Outcome.OUT_OF_HEAP : Task.Outcome.SUCCEEDED));
    stages--;
    run.stageStarted(now, 1, plan(Kind.RDD, 1));
    run.taskEnded(
        now, stages, 1, task(7, 1000).executor("0").outcome(Task.Outcome.EXECUTOR_LOST).build());
    run.stageEnded(now, stages, 1, 0, false);

    assertThat(linesAfterHeapDeathsOf("0", "1"))
        .singleElement()
        .asString()
        .startsWith("[OUT_OF_MEMORY/SKEW]")
        .contains("partition 7 failed 2 times, while 19 others succeeded");
  }

  @Test
  void thePartitionThatThrewIsNamedAndNotOneThatDiedBesideIt() {
    runTasks(Kind.RDD, 20, i -> task(i + 10, 1000));
    for (String executor : List.of("0", "1")) {
      run.taskEnded(
          now,
          stages,
          0,
          task(3, 1000).executor(executor).outcome(Task.Outcome.EXECUTOR_LOST).build());
      run.taskEnded(
          now,
          stages,
          0,
          task(7, 1000).executor(executor).outcome(Task.Outcome.OUT_OF_HEAP).build());
    }
    run.stageEnded(now, stages, 0, 0, false);

    assertThat(linesAfterHeapDeathsOf("0", "1"))
        .singleElement()
        .asString()
        .contains("partition 7 failed 2 times");
  }

  @Test
  void aRetryOnTheExecutorThatIsDyingIsNoSecondFailure() {
    stage(
        Kind.RDD,
        21,
        i ->
            i < 19
                ? task(i, 1000)
                : task(19, 1000)
                    .outcome(i == 19 ? Task.Outcome.OUT_OF_HEAP : Task.Outcome.EXECUTOR_LOST));

    assertThat(linesAfterHeapDeathsOf("1"))
        .singleElement()
        .asString()
        .startsWith("[OUT_OF_MEMORY/UNDERSIZED]");
  }

  @Test
  void preemptionsDoNotHideAnOutOfMemoryError() {
    stage(
        Kind.RDD,
        101,
        i ->
            task(i, 1000).outcome(i < 100 ? Task.Outcome.EXECUTOR_LOST : Task.Outcome.OUT_OF_HEAP));
    for (int later = 0; later < 100; later++) {
      stage(Kind.RDD, 8, i -> task(i, 1000).outcome(Task.Outcome.EXECUTOR_LOST));
    }

    assertThat(lines()).singleElement().asString().startsWith("[OUT_OF_MEMORY/");
  }

  @Test
  void theJoinThresholdIsNoFixForABroadcastVariable() {
    start("executor.memory=8g sql.autoBroadcastJoinThreshold=100m");
    stage(Kind.SQL_BROADCAST, 8, i -> task(i, 100).resultBytes(MIB));
    run.broadcastStored(1, GIB);

    assertThat(lines())
        .singleElement()
        .asString()
        .startsWith("[BROADCAST/LARGE]")
        .doesNotContain("Fix:");

    stage(Kind.SQL_BROADCAST, 8, i -> task(i, 100).resultBytes(100 * MIB));

    assertThat(lines()).singleElement().asString().endsWith("autoBroadcastJoinThreshold=10m");
  }

  @Test
  void broadcastsThatAreGoneCountForNothingHoweverManyThereWere() {
    for (int id = 0; id < 5000; id++) {
      run.broadcastStored(id, 2 * MIB);
    }
    for (int id = 0; id < 5000; id++) {
      run.broadcastRemoved(id);
    }

    assertThat(run.broadcasts().liveBytes()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "1000, 0"})
  void theStatusOfAWideShuffleIsNoCollectedResult(long written, int findings) {
    stage(Kind.RDD, 2000, i -> task(i, 1000).resultBytes(100_000).shuffleWriteBytes(written));

    assertThat(lines()).hasSize(findings);
  }

  @ParameterizedTest
  @CsvSource({"500, 1", "2, 0"})
  void rowsThatWereExplodedAreNotWide(long readMib, int findings) {
    runTasks(Kind.SQL, 8, i -> scan(i, 1000, readMib * MIB).recordsRead(10_000), "ArrowEvalPython");
    run.stageEnded(now, stages++, 0, 8 * GIB, false);

    assertThat(lines()).hasSize(findings);
  }

  @ParameterizedTest
  @CsvSource({"8G, 0", "8192m, 0", "16g, 1", "lots, 1"})
  void aLaunchSettingRepeatedInAnotherSpellingIsNotLate(String heap, int findings) {
    session = SettingsCheckTest.settings("executor.memory=" + heap, "");
    stage(Kind.SQL, 8, i -> task(i, 100));

    assertThat(lines()).hasSize(findings);
  }

  private static Task.Builder scan(int partition, long millis, long bytes) {
    return task(partition, millis).shuffleReadBytes(0).inputBytes(bytes);
  }
}
