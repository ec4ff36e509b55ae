package io.headroom.probe;

import com.google.auto.value.AutoValue;
import java.io.IOException;
import java.util.Optional;

/** The fields of {@code /proc/<pid>/stat} that place a process in a tree. */
@AutoValue
abstract class Stat {
  /** Empty for a process that has gone, or that is hidden from us. */
  static Optional<Stat> of(Machine machine, String pid) {
    try {
      return Optional.of(parse(machine.read("/proc/" + pid + "/stat")));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  static Stat parse(String line) throws IOException {
    // The name may hold spaces and brackets of its own.
    int open = line.indexOf(" (");
    int close = line.lastIndexOf(") ");
    try {
      String[] fields = line.substring(close + 2).split(" ", 38);
      return new AutoValue_Stat(
          Integer.parseInt(line.substring(0, open)),
          line.substring(open + 2, close),
          Integer.parseInt(fields[4 - 3]),
          Integer.parseInt(fields[6 - 3]),
          Long.parseLong(fields[22 - 3]),
          fields[38 - 3].equals("-1"));
    } catch (IndexOutOfBoundsException | NumberFormatException e) {
      throw new IOException("not the stat line of a process", e);
    }
  }

  abstract int pid();

  abstract String name();

  abstract int parent();

  abstract int session();

  abstract long startTime();

  /** A thread has no exit signal. It is missing from a listing of /proc, but opens by its id. */
  abstract boolean isThread();

  /** YARN hangs an orphan under the leader of its session. */
  final int parentForYarn() {
    return parent() == 1 && session() != pid() ? session() : parent();
  }
}
