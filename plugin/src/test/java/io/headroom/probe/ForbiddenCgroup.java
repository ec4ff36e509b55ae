package io.headroom.probe;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/** This machine, but in a cgroup whose files are there and may not be opened. */
public final class ForbiddenCgroup extends Machine {
  private static final String MOUNT = "/sys/fs/cgroup";

  public ForbiddenCgroup() {
    super(Path.of("/"));
  }

  @Override
  boolean exists(String path) {
    return path.startsWith(MOUNT) || super.exists(path);
  }

  @Override
  String read(String path) throws IOException {
    return switch (path) {
      case "/proc/self/cgroup" -> "0::/job\n";
      case "/proc/self/mountinfo" -> "30 23 0:26 / " + MOUNT + " rw - cgroup2 cgroup2 rw\n";
      default -> super.read(path);
    };
  }

  @Override
  RandomAccessFile open(String path) throws IOException {
    if (path.startsWith(MOUNT)) {
      throw new FileNotFoundException(path + " (Permission denied)");
    }
    return super.open(path);
  }
}
