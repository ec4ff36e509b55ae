package io.headroom.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/**
 * A JDK to run Spark on.
 *
 * @param tool what {@code integration-tests/install} must provide first, if anything
 */
public record Jdk(int version, Path home, @Nullable String tool) {
  public static final Jdk CURRENT =
      new Jdk(Runtime.version().feature(), Path.of(System.getProperty("java.home")), null);

  /** Flags for the JVMs that are not under test, to spare the processor. */
  static final String FRUGAL = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData";

  /** The JDK that {@code integration-tests/install jdk-<version>} provides. */
  public static Jdk installed(int version) {
    String tool = "jdk-" + version;
    Path prefix = Project.tool(tool);
    return new Jdk(version, version == 8 ? prefix : prefix.resolve("lib/jvm"), tool);
  }

  /** A stand-in in {@code folder}, whose {@code java} is an argument of {@code shellCommand}. */
  public Jdk under(String shellCommand, Path folder) throws IOException {
    Path script = Files.createDirectories(folder.resolve("jdk/bin")).resolve("java");
    Files.writeString(script, "#!/bin/sh\nexec %s \"%s\" \"$@\"\n".formatted(shellCommand, java()));
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    return new Jdk(version, folder.resolve("jdk"), tool);
  }

  public String java() {
    return home.resolve("bin/java").toString();
  }
}
