package io.headroom.probe;

import static io.headroom.model.Bytes.KIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headroom.model.Measure;
import io.headroom.model.Sample;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The edge cases of a process tree, on a made-up /proc with pages of 64 KiB. */
class ProcessTreeTest {
  private static final long PAGE = 64 * KIB;
  private static final String DAEMON = "python3\0-m\0pyspark.daemon\0";

  @TempDir Path root;
  private ProcessTree tree;
  private long now;

  @BeforeEach
  void launchAJvmFromAShell() throws IOException {
    process(1, "init", 0, 1, 500, "");
    process(50, "java", 1, 50, 9000, "");
    process(100, "bash", 50, 100, 10, "");
    process(101, "java", 100, 100, 4000, "");
    Files.createSymbolicLink(root.resolve("proc/self"), Path.of("101"));
    Files.write(
        root.resolve("proc/self/auxv"),
        ByteBuffer.allocate(32)
            .order(ByteOrder.nativeOrder())
            .putLong(33)
            .putLong(7)
            .putLong(6)
            .putLong(PAGE)
            .array());
    tree = new ProcessTree(new Machine(root), "100", false);
    read();
  }

  @AfterEach
  void close() throws IOException {
    tree.close();
  }

  @Test
  void theLaunchShellCountsAndTheNodeManagerDoesNot() throws IOException {
    Sample sample = read();
    assertThat(sample.get(Measure.JVM_RSS)).isEqualTo(4000 * PAGE);
    assertThat(sample.get(Measure.CHILD_RSS)).isEqualTo(10 * PAGE);
  }

  @Test
  void workersAreCountedWithoutTheirDaemonAndAPipedScriptIsNoWorker() throws IOException {
    process(102, "python3", 101, 100, 20, DAEMON);
    process(103, "python3", 102, 100, 300, DAEMON);
    process(104, "python3", 102, 100, 50, DAEMON);
    process(105, "a) S (b", 101, 100, 70, "python3\0script.py\0--token=secret\0");
    Sample sample = read();
    assertThat(sample.get(Measure.PYTHON_RSS)).isEqualTo(370 * PAGE);
    assertThat(sample.get(Measure.PYTHON_WORKERS)).isEqualTo(2);
    assertThat(sample.get(Measure.PYTHON_LARGEST)).isEqualTo(300 * PAGE);
    assertThat(sample.get(Measure.CHILD_RSS)).isEqualTo(80 * PAGE);
    assertThat(tree.largestChild()).isEqualTo("a) S (b");
  }

  @Test
  void anOrphanCountsOnlyWhileItIsInTheContainersSession() throws IOException {
    process(102, "stays", 1, 100, 200, "");
    process(103, "escapes", 1, 103, 700, "");
    assertThat(read().get(Measure.CHILD_RSS)).isEqualTo(210 * PAGE);
  }

  @Test
  void aChildBetweenForkAndExecIsNotASecondJvm() throws IOException {
    process(102, "Executor task l", 101, 100, 4000, "");
    assertThat(read().get(Measure.CHILD_RSS)).isEqualTo(10 * PAGE);

    process(102, "sort", 101, 100, 30, "");
    assertThat(read().get(Measure.CHILD_RSS)).isEqualTo(40 * PAGE);
    assertThat(tree.largestChild()).isEqualTo("sort");
  }

  @ParameterizedTest
  @CsvSource({"30000, 30001", "60, 61", "102, 0"})
  void childrenAreFoundAfterManyPidsAfterAWrapAndWhereTheNewestIsHidden(int pid, int newest)
      throws IOException {
    process(pid, "sort", 101, 100, 30, "");
    newestPid(newest);
    now += 5_000;
    assertThat(read().get(Measure.CHILD_RSS)).isEqualTo(40 * PAGE);
  }

  @Test
  void aChildWhoseIdCameRoundBeforeTheStartIsFoundWithinSeconds() throws IOException {
    process(60, "sort", 101, 100, 30, "");
    newestPid(101);
    now += 5_000;

    assertThat(read().get(Measure.CHILD_RSS)).isEqualTo(40 * PAGE);
  }

  @Test
  void aProgramThatOutlivesItsWrapperStillCounts() throws IOException {
    process(102, "sh", 101, 100, 5, "");
    process(103, "sort", 102, 100, 30, "");
    for (int i = 0; i < 40; i++) {
      read();
    }
    Files.writeString(root.resolve("proc/102/statm"), "");
    process(103, "sort", 1, 100, 30, "");
    read();
    assertThat(read().get(Measure.CHILD_RSS)).isEqualTo(40 * PAGE);
  }

  @Test
  void aChildThatHasGoneIsDropped() throws IOException {
    process(102, "sort", 101, 100, 30, "");
    read();
    Files.writeString(root.resolve("proc/102/statm"), "");
    assertThat(read().get(Measure.CHILD_RSS)).isEqualTo(10 * PAGE);
  }

  @Property(tries = 500, seed = "7")
  void anyNameParses(@ForAll String name) throws IOException {
    assertThat(Stat.parse(stat(7, name, 3, 5)))
        .extracting(
            Stat::pid, Stat::name, Stat::parent, Stat::session, Stat::startTime, Stat::isThread)
        .containsExactly(7, name, 3, 5, 7L, false);
  }

  @Property(tries = 500, seed = "8")
  void aLineCutShortIsRefused(@ForAll @IntRange(max = 70) int length) {
    assertThatThrownBy(() -> Stat.parse(stat(7, "java", 3, 5).substring(0, length)))
        .isInstanceOf(IOException.class);
  }

  private Sample read() throws IOException {
    now += 1_000;
    Sample.Builder sample = Sample.EMPTY.toBuilder().set(Measure.TIME_MILLIS, now);
    tree.read(sample);
    return sample.build();
  }

  private void process(int pid, String name, int parent, int session, int pages, String commandLine)
      throws IOException {
    Path folder = Files.createDirectories(root.resolve("proc/" + pid));
    Files.writeString(folder.resolve("stat"), stat(pid, name, parent, session));
    Files.writeString(folder.resolve("statm"), 3 * pages + " " + pages + " 1 1 0 1 0\n");
    Files.writeString(folder.resolve("cmdline"), commandLine);
    newestPid(pid);
  }

  private void newestPid(int pid) throws IOException {
    Files.writeString(root.resolve("proc/loadavg"), "0.10 1.20 3.00 2/345 " + pid + "\n");
  }

  private static String stat(int pid, String name, int parent, int session) {
    return pid
        + " ("
        + name
        + ") S "
        + parent
        + " 1 "
        + session
        + " 0".repeat(15)
        + " "
        + pid
        + " 0".repeat(15)
        + " 17 0 0\n";
  }
}
