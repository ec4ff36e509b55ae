package io.headroom.probe;

import io.headroom.benchmarks.Children;
import io.headroom.benchmarks.Defaults;
import io.headroom.model.Measure;
import io.headroom.model.Sample;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Finding children, with the read of the tree that follows it. */
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
@Warmup(iterations = 2, time = 1)
public class FindChildrenBenchmark extends Defaults {
  private ProcessTree tree;

  /** Uses up ten pids before each call. Its cost is in the CPU column, but not in the time. */
  @State(Scope.Benchmark)
  public static class TenNewPids {
    @Setup(Level.Invocation)
    public void issue() throws InterruptedException {
      for (int i = 0; i < 10; i++) {
        Thread thread = new Thread(() -> {});
        thread.start();
        thread.join();
      }
    }
  }

  @Setup
  public void open(Children children) throws IOException {
    tree = new ProcessTree(Machine.real(), null, false);
  }

  /** As every five minutes. */
  @Benchmark
  public Sample amongAllProcesses() throws IOException {
    try (ProcessTree fresh = new ProcessTree(Machine.real(), null, false)) {
      return read(fresh);
    }
  }

  @Benchmark
  public Sample amongNewPids(TenNewPids pids) throws IOException {
    return read(tree);
  }

  private static Sample read(ProcessTree tree) throws IOException {
    Sample.Builder sample = Sample.EMPTY.toBuilder().set(Measure.TIME_MILLIS, 300_000);
    tree.read(sample);
    return sample.build();
  }
}
