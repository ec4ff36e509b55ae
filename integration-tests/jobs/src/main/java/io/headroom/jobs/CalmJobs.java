package io.headroom.jobs;

import static io.headroom.jobs.Work.tasks;

import java.io.IOException;
import java.nio.file.Paths;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;

/** Jobs that need next to no memory, while executors come and go for other reasons. */
final class CalmJobs {
  private CalmJobs() {}

  static void calm(JavaSparkContext spark) {
    nap(spark, 4);
  }

  /** The pauses are long enough for dynamic allocation to give the executors back. */
  static void bursts(JavaSparkContext spark) throws InterruptedException {
    for (int burst = 0; burst < 2; burst++) {
      nap(spark, 10);
      Work.stay();
    }
  }

  /** Signals an executor from outside its container, as an operator would, and carries on. */
  static void signalAnExecutor(JavaSparkContext spark, String signal)
      throws IOException, InterruptedException {
    nap(spark, 8);
    String pid =
        tasks(spark, 1)
            .map(task -> Paths.get("/proc/self").toRealPath().toFile().getName())
            .first();
    if (new ProcessBuilder("bash", "-c", "kill -s $0 $1", signal, pid).start().waitFor() != 0) {
      throw new IOException("Could not send SIG" + signal + " to the executor, process " + pid);
    }
    Work.stay();
    nap(spark, 4);
  }

  private static void nap(JavaSparkContext spark, int tasks) {
    tasks(spark, tasks).foreach(task -> Thread.sleep(1000));
  }

  /** As when YARN ends an application: one thread is stopping the context when another exits. */
  static void exitWhileStopping(JavaSparkContext spark) throws InterruptedException {
    Work.inOneTask(spark, () -> {});
    CountDownLatch stopping = new CountDownLatch(1);
    spark
        .sc()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onApplicationEnd(SparkListenerApplicationEnd end) {
                stopping.countDown();
                new Semaphore(0).acquireUninterruptibly();
              }
            });
    new Thread(spark::stop).start();
    stopping.await();
    System.exit(0);
  }
}
