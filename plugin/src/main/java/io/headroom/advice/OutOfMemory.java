package io.headroom.advice;

import static java.util.Objects.requireNonNull;

import io.headroom.history.Executor;
import io.headroom.history.Failure;
import io.headroom.history.Run;
import io.headroom.history.Stage;
import io.headroom.history.Task;
import io.headroom.model.Bytes;
import io.headroom.model.Finding;
import io.headroom.model.Fix;
import io.headroom.model.Words;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Why a stage ran out of heap. */
final class OutOfMemory implements Rule {
  private static final String CODE = "OUT_OF_MEMORY";
  private static final int MOST_STAGES = 32;
  private static final int SHRINK_BY = 4;

  /**
   * Stages with failures, and the broadcasts alive then. They are judged late, since only the
   * post-mortem tells whether a lost executor died of its heap.
   */
  private final Map<Stage, Long> suspects = new LinkedHashMap<>();

  @Override
  public void stageEnded(Stage stage, Run run) {
    if (!stage.failures().isEmpty()) {
      suspects.put(stage, run.broadcasts().liveBytes());
      if (suspects.size() > MOST_STAGES) {
        suspects.remove(leastSuspect());
      }
    }
  }

  /** The oldest, but one that only lost executors goes first: on spot machines many do. */
  private Stage leastSuspect() {
    return Collections.min(
        suspects.keySet(),
        Comparator.comparing(
            (Stage stage) ->
                stage.failures().stream()
                    .anyMatch(failure -> failure.task().outcome().isOutOfHeap())));
  }

  @Override
  public List<Advice> advice(Run run, Measured measured) {
    Map<Stage, List<Failure>> failures = new HashMap<>();
    Map<Integer, Retries> retries = new HashMap<>();
    for (Stage stage : suspects.keySet()) {
      List<Failure> ofHeap = ofHeap(stage, measured);
      failures.put(stage, ofHeap);
      retries.computeIfAbsent(stage.plan().id(), id -> new Retries()).add(stage, ofHeap);
    }
    Tally tally = new Tally(Advice.Cost.FAILED_TASK_TIME);
    suspects.forEach(
        (stage, broadcastBytes) -> {
          List<Failure> ofHeap = requireNonNull(failures.get(stage));
          if (!ofHeap.isEmpty()) {
            Retries ofStage = requireNonNull(retries.get(stage.plan().id()));
            tally.add(
                explain(stage, ofHeap, ofStage, broadcastBytes, run),
                (double) stage.failedMillis());
          }
        });
    return tally.advice();
  }

  private static List<Failure> ofHeap(Stage stage, Measured measured) {
    return stage.failures().stream()
        .filter(
            failure ->
                failure.task().outcome().isOutOfHeap()
                    || measured.outOfHeap().contains(failure.task().executor()))
        .collect(Collectors.toList());
  }

  private static Finding explain(
      Stage stage, List<Failure> failures, Retries retries, long broadcastBytes, Run run) {
    String ranOut = "Stage " + stage.plan().label() + " ran out of heap";
    Failure ofLargest =
        Collections.max(
            failures, Comparator.comparingLong(failure -> failure.task().recordsRead()));
    Task largest = ofLargest.task();
    Executor executor = ofLargest.executor();
    if (failures.stream()
        .anyMatch(failure -> failure.task().outcome() == Task.Outcome.OUT_OF_HEAP_IN_READER)) {
      return Advice.finding(
          CODE,
          "WIDE_ROWS",
          ranOut + " while it read one batch of rows.",
          smallerBatches(stage).in(stage, run));
    }
    Optional<String> skew =
        Skew.in(stage, largest) ? Optional.of(Skew.evidence(stage, largest)) : retries.skew();
    if (skew.isPresent()) {
      return Advice.finding(
          CODE, Skew.CAUSE, ranOut + ": " + skew.get() + ".", Skew.remedy(stage, largest, run));
    }
    if (LargeBroadcasts.isLarge(broadcastBytes, executor.pool())) {
      return Advice.finding(
          CODE,
          "BROADCAST",
          Words.format(
              "%s beside broadcasts of %s when compressed, which every executor also unpacks.",
              ranOut, Bytes.text(broadcastBytes)),
          LargeBroadcasts.BROADCAST_LESS);
    }
    long cached = failures.stream().mapToLong(Failure::fullCache).max().orElse(0);
    if (cached > 0) {
      return Advice.finding(
          CODE,
          "CACHE",
          Words.format("%s while cached blocks held %s of it.", ranOut, Bytes.text(cached)),
          Spill.cacheLess(executor));
    }
    return Advice.finding(
        CODE,
        "UNDERSIZED",
        ranOut + ", with no sign of skew and little cached.",
        new Partitions(stage, run)
            .smallerBy(SHRINK_BY)
            .then(
                "If that is not enough, enlarge the heap or look for objects that the code keeps. More overhead will not help."));
  }

  private static Remedy smallerBatches(Stage stage) {
    boolean orc = stage.plan().operators().stream().anyMatch(name -> name.startsWith("Scan orc"));
    String key = orc ? SessionKeys.ORC_BATCH : SessionKeys.PARQUET_BATCH;
    long rows = SessionKeys.count(stage.plan().session(), key, 4096);
    long fewer = Math.max(1, rows / 16);
    return Remedy.of(
        Words.format(
            "Read %d rows at a time instead of %d, or leave out the wide columns.", fewer, rows),
        Fix.NONE.with(key, Long.toString(fewer)));
  }
}
