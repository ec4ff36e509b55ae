package io.headroom.advice;

import io.headroom.history.Failure;
import io.headroom.history.Stage;
import io.headroom.history.Task;
import io.headroom.model.Words;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Which partitions of a stage ran out of heap, over all its attempts. A lost executor takes its
 * shuffle files along, so a retry often falls in the stage's next attempt.
 */
final class Retries {
  private final Map<Integer, Long> failuresByPartition = new TreeMap<>();
  private final Map<Integer, Set<String>> executorsItThrewOn = new HashMap<>();
  private long succeeded;
  private long failuresLeftOut;

  void add(Stage attempt, List<Failure> ofHeap) {
    succeeded = Math.max(succeeded, attempt.tasks().count());
    failuresLeftOut += attempt.failuresLeftOut();
    for (Failure failure : ofHeap) {
      Task task = failure.task();
      Set<String> threwOn = threwOn(task.partition());
      if (task.outcome().isOutOfHeap()) {
        threwOn.add(task.executor());
      } else if (threwOn.contains(task.executor())) {
        continue; // Retried on the executor that was dying of it, which proves nothing new.
      }
      failuresByPartition.merge(task.partition(), 1L, Long::sum);
    }
  }

  /** The evidence, if one partition failed again and again while most others succeeded. */
  Optional<String> skew() {
    // The tasks that ran beside it die with the executor, so a few partitions may have failed.
    boolean fewFailed = succeeded >= 2 * (failuresByPartition.size() + failuresLeftOut);
    return failuresByPartition.entrySet().stream()
        .max(
            Map.Entry.<Integer, Long>comparingByValue()
                .thenComparingInt(each -> threwOn(each.getKey()).size()))
        .filter(worst -> fewFailed && worst.getValue() > 1)
        .map(
            worst ->
                Words.format(
                    "partition %d failed %d times, while %d others succeeded",
                    worst.getKey(), worst.getValue(), succeeded));
  }

  private Set<String> threwOn(int partition) {
    return executorsItThrewOn.computeIfAbsent(partition, unseen -> new HashSet<>());
  }
}
