package io.headroom.spark;

import io.headroom.advice.Advisor;
import io.headroom.advice.Measured;
import io.headroom.history.Batch;
import io.headroom.history.Run;
import io.headroom.history.StagePlan;
import io.headroom.history.Symptoms;
import io.headroom.history.Task;
import io.headroom.model.Event;
import io.headroom.model.Finding;
import io.headroom.report.Redaction;
import io.headroom.sizing.Settings;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerBlockManagerAdded;
import org.apache.spark.scheduler.SparkListenerBlockUpdated;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.SparkListenerUnpersistRDD;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.BlockUpdatedInfo;
import org.apache.spark.storage.BroadcastBlockId;
import org.apache.spark.storage.RDDBlockId;
import org.jspecify.annotations.Nullable;

/**
 * Hands Spark's events to the advisor as plain values. They are read before the lock is taken, so
 * that a large plan never keeps the advice waiting.
 */
final class RunListener extends SparkListener {
  /** Events wait in a queue, and the run's clock must not overtake them: it never turns back. */
  private static final long QUEUE_LAG_MILLIS = 30_000;

  private final Settings settings;
  private final long startMillis;
  private final JoinTables joinTables = new JoinTables();

  // Made at their first use, and so not on the thread that starts the context.
  private @Nullable Redaction redaction;
  private @Nullable Advisor advisor;

  RunListener(Settings settings, long startMillis) {
    this.settings = settings;
    this.startMillis = startMillis;
  }

  synchronized List<Finding> advice(Measured measured) {
    advisor().run().advanceTo(System.currentTimeMillis() - QUEUE_LAG_MILLIS);
    return advisor().findings(measured);
  }

  @Override
  public void onApplicationEnd(SparkListenerApplicationEnd end) {
    change(run -> run.advanceTo(end.time()));
  }

  @Override
  public void onExecutorAdded(SparkListenerExecutorAdded added) {
    change(
        run ->
            run.fleet()
                .added(
                    added.time(),
                    added.executorId(),
                    added.executorInfo().executorHost(),
                    added.executorInfo().totalCores()));
  }

  @Override
  public void onBlockManagerAdded(SparkListenerBlockManagerAdded added) {
    change(run -> run.fleet().poolIs(added.blockManagerId().executorId(), added.maxMem()));
  }

  @Override
  public void onExecutorRemoved(SparkListenerExecutorRemoved removed) {
    change(run -> run.fleet().removed(removed.time(), removed.executorId()));
  }

  @Override
  public void onStageSubmitted(SparkListenerStageSubmitted submitted) {
    StageInfo stage = submitted.stageInfo();
    Properties job = submitted.properties() == null ? new Properties() : submitted.properties();
    StagePlan plan = RunEvents.plan(stage, job, settings, redaction());
    change(
        run ->
            run.stageStarted(RunEvents.time(stage.submissionTime()), stage.attemptNumber(), plan));
  }

  @Override
  public void onStageCompleted(SparkListenerStageCompleted completed) {
    StageInfo stage = completed.stageInfo();
    long sentToPython = RunEvents.bytesSentToPython(stage);
    boolean resultsTooLarge =
        stage.failureReason().isDefined() && Symptoms.resultsTooLarge(stage.failureReason().get());
    change(
        run ->
            run.stageEnded(
                RunEvents.time(stage.completionTime()),
                stage.stageId(),
                stage.attemptNumber(),
                sentToPython,
                resultsTooLarge));
  }

  @Override
  public void onTaskStart(SparkListenerTaskStart start) {
    change(
        run ->
            run.fleet().taskStarted(start.taskInfo().launchTime(), start.taskInfo().executorId()));
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd end) {
    // With this, Spark only takes back a task that had ended before.
    if (!(end.reason() instanceof org.apache.spark.Resubmitted$)) {
      Task task = RunEvents.task(end);
      change(
          run ->
              run.taskEnded(
                  end.taskInfo().finishTime(), end.stageId(), end.stageAttemptId(), task));
    }
  }

  @Override
  public void onBlockUpdated(SparkListenerBlockUpdated updated) {
    change(run -> blockUpdated(run, updated.blockUpdatedInfo()));
  }

  @Override
  public void onUnpersistRDD(SparkListenerUnpersistRDD unpersisted) {
    change(run -> run.fleet().unpersisted(unpersisted.rddId()));
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event.getClass().getName().endsWith("StreamingQueryListener$QueryProgressEvent")) {
      Batch batch = RunEvents.batch(event, redaction());
      change(run -> run.batchEnded(batch));
    } else if (event.getClass().getName().startsWith("org.apache.spark.sql.execution.ui.")) {
      long bytes = joinTables.sizeIn(event);
      change(run -> run.broadcasts().tableBuilt(bytes));
    }
  }

  private static void blockUpdated(Run run, BlockUpdatedInfo block) {
    String executor = block.blockManagerId().executorId();
    if (block.blockId() instanceof RDDBlockId) {
      // A block that leaves memory is reported with the size that it had there.
      long change = block.storageLevel().useMemory() ? block.memSize() : -block.memSize();
      run.fleet().cached(executor, ((RDDBlockId) block.blockId()).rddId(), change);
    } else if (block.blockId() instanceof BroadcastBlockId && executor.equals(Event.DRIVER)) {
      long id = ((BroadcastBlockId) block.blockId()).broadcastId();
      if (!block.storageLevel().isValid()) {
        run.broadcastRemoved(id);
      } else if (block.storageLevel().useMemory() || block.memSize() == 0) {
        run.broadcastStored(id, block.memSize() + block.diskSize());
      }
    }
  }

  private synchronized void change(Consumer<Run> change) {
    change.accept(advisor().run());
  }

  private synchronized Advisor advisor() {
    if (advisor == null) {
      advisor = new Advisor(settings, startMillis);
    }
    return advisor;
  }

  private Redaction redaction() {
    if (redaction == null) {
      redaction = new Redaction(settings);
    }
    return redaction;
  }
}
