package io.headroom.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.headroom.advice.Measured;
import io.headroom.model.Finding;
import io.headroom.sizing.Settings;
import java.util.Map;
import org.apache.spark.Success$;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.TaskInfo;
import org.apache.spark.scheduler.TaskLocality;
import org.apache.spark.scheduler.cluster.ExecutorInfo;
import org.junit.jupiter.api.Test;

class RunListenerTest {
  @Test
  void aLookAtTheAdviceDoesNotOvertakeEventsThatAreStillQueued() {
    long start = System.currentTimeMillis() - 15_000;
    Settings settings =
        new Settings(
            Map.of(
                "spark.master", "yarn",
                "spark.dynamicAllocation.enabled", "true",
                "spark.dynamicAllocation.executorIdleTimeout", "1s"));
    RunListener listener = new RunListener(settings, start);
    listener.onExecutorAdded(
        new SparkListenerExecutorAdded(
            start,
            "1",
            new ExecutorInfo("host", 1, scala.collection.immutable.Map$.MODULE$.empty())));
    listener.onTaskEnd(shuffleWrittenAt(start));
    Measured nothing = Measured.builder().build();

    assertThat(listener.advice(nothing)).as("the next task's start may be queued").isEmpty();

    listener.onApplicationEnd(new SparkListenerApplicationEnd(start + 15_000));

    assertThat(listener.advice(nothing))
        .extracting(Finding::cause)
        .containsExactly("SHUFFLE_FILES");
  }

  private static SparkListenerTaskEnd shuffleWrittenAt(long millis) {
    TaskInfo info = new TaskInfo(0, 0, 0, 0, millis, "1", "host", TaskLocality.ANY(), false);
    info.finishTime_$eq(millis);
    TaskMetrics metrics = TaskMetrics.empty();
    metrics.shuffleWriteMetrics().incBytesWritten(1000);
    return new SparkListenerTaskEnd(0, 0, "ShuffleMapTask", Success$.MODULE$, info, null, metrics);
  }
}
