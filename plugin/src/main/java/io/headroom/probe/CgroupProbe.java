package io.headroom.probe;

import static io.headroom.model.Bytes.KIB;
import static io.headroom.model.Bytes.MIB;
import static io.headroom.model.Limit.Enforcement.ENFORCED;
import static io.headroom.model.Limit.Enforcement.UNENFORCED;
import static io.headroom.model.Limit.Kind.CGROUP;
import static io.headroom.model.Limit.Kind.SHARED_CGROUP;
import static io.headroom.model.Measure.CGROUP_OOM_KILLS;
import static io.headroom.model.Measure.CGROUP_SHMEM;
import static io.headroom.model.Measure.CGROUP_UNRECLAIMABLE;
import static io.headroom.model.Measure.SHARED_CGROUP_UNRECLAIMABLE;
import static io.headroom.model.Measure.TIME_MILLIS;
import static io.headroom.probe.KernelFile.UNLIMITED;

import io.headroom.model.Limit;
import io.headroom.model.Sample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The kernel's limits on this JVM: that of its own cgroup, and the nearest that it shares.
 *
 * <p>A routine read touches only the cgroups that have a limit. A survey every few seconds, and
 * whenever a limit moves, decides which those are, whose they are, and whether they can kill.
 */
public final class CgroupProbe implements Probe {
  private static final long SURVEY_MILLIS = 5_000;
  private static final long SUDDEN = 16 * MIB;

  /** From the JVM's cgroup upward. */
  private final List<Cgroup> lineage;

  /** How many of those the cluster manager made for this JVM alone. */
  private final int dedicated;

  private final CgroupTenants tenants;

  private final KernelFile meminfo;

  private @Nullable Watched own;
  private @Nullable Watched shared;
  private List<Limit> limits = Collections.emptyList();
  private long nextSurvey;
  private long killsSeen;
  private long ownKills;
  private long settledUnowned;
  private long settledUntil;

  private CgroupProbe(Machine machine, List<Cgroup> lineage, int dedicated, boolean yarn)
      throws IOException {
    this.lineage = lineage;
    this.dedicated = dedicated;
    // A NodeManager in the same cgroup is there to start other containers too.
    this.tenants = new CgroupTenants(machine, yarn ? CgroupTenants.SMALL : CgroupTenants.LAUNCHERS);
    this.killsSeen = lineage.isEmpty() ? 0 : lineage.get(0).oomKills();
    this.meminfo = new KernelFile(machine, "/proc/meminfo");
  }

  /**
   * A probe that finds no limits where there is no memory cgroup.
   *
   * @param kubernetes whether Spark made this pod for this JVM, as it does not for a driver in
   *     client mode
   */
  public static CgroupProbe find(
      Machine machine, @Nullable String yarnContainerId, boolean kubernetes) throws IOException {
    CgroupMount mount =
        machine.exists("/proc/self/cgroup") && machine.exists("/proc/self/mountinfo")
            ? CgroupMount.parse(
                    machine.read("/proc/self/cgroup"), machine.read("/proc/self/mountinfo"))
                .orElse(null)
            : null;
    List<Cgroup> lineage = new ArrayList<>();
    int dedicated = kubernetes ? 1 : 0;
    if (mount != null) {
      for (String directory : mount.directories) {
        Cgroup cgroup = new Cgroup(machine, directory, mount.v2);
        if (!lineage.isEmpty() && !cgroup.coversChildren()) {
          cgroup.close();
          break;
        }
        lineage.add(cgroup);
        if (yarnContainerId != null && directory.endsWith("/" + yarnContainerId)) {
          dedicated = lineage.size();
        }
      }
    }
    return new CgroupProbe(machine, lineage, dedicated, yarnContainerId != null);
  }

  /** As of the last read, and the same instance until something changes. */
  public List<Limit> limits() {
    return limits;
  }

  /** Needs the time and the process tree's measures in the sample. */
  @Override
  public void read(Sample.Builder sample) throws IOException {
    if (lineage.isEmpty()) {
      return;
    }
    if (sample.get(TIME_MILLIS) >= nextSurvey || hasMoved(own) || hasMoved(shared)) {
      boolean wasShared = own == null && shared != null;
      nextSurvey = 0; // One that fails is repeated.
      survey(sample);
      nextSurvey = sample.get(TIME_MILLIS) + SURVEY_MILLIS;
      // What was killed while others shared the cgroup may have been theirs.
      killsSeen = wasShared ? lineage.get(0).oomKills() : killsSeen;
    }
    sample
        .set(CGROUP_UNRECLAIMABLE, own == null ? 0 : readFootprint(own.cgroup, sample))
        .set(CGROUP_SHMEM, own == null ? 0 : own.cgroup.shmem())
        .set(CGROUP_OOM_KILLS, readOwnKills())
        .set(SHARED_CGROUP_UNRECLAIMABLE, shared == null ? 0 : shared.cgroup.readUnreclaimable());
  }

  /**
   * Leaves out a sudden rise in memory that no process of the sample holds, unless it lasts. A
   * process that exits shows no RSS while its pages are still being freed, and a new one may not
   * have been found yet. Either would be blamed on the JVM.
   */
  private long readFootprint(Cgroup cgroup, Sample.Builder sample) throws IOException {
    long unreclaimable = cgroup.readUnreclaimable();
    long now = sample.get(TIME_MILLIS);
    long rise = CgroupTenants.unowned(cgroup, sample) - settledUnowned;
    if (rise > SUDDEN && now < settledUntil) {
      return Math.max(0, unreclaimable - rise);
    }
    settledUnowned += rise;
    settledUntil = now + 2 * SURVEY_MILLIS;
    return unreclaimable;
  }

  /** Counts kills only while the cgroup is this JVM's own. */
  private long readOwnKills() throws IOException {
    if (own != null) {
      long kills = lineage.get(0).oomKills();
      ownKills += kills - killsSeen;
      killsSeen = kills;
    }
    return ownKills;
  }

  private static boolean hasMoved(@Nullable Watched watched) throws IOException {
    return watched != null && watched.readLimit() != watched.limit;
  }

  private void survey(Sample.Builder sample) throws IOException {
    own = null;
    shared = null;
    for (int level = 0; level < lineage.size(); level++) {
      Watched found = new Watched(lineage.get(level), false);
      if (found.limit == UNLIMITED) {
        continue;
      }
      if (level < dedicated || (level == 0 && !tenants.share(found.cgroup, sample))) {
        own = own == null || found.limit < own.limit ? found : own;
      } else {
        considerShared(found);
      }
    }
    // For an ancestor out of view, the use of the topmost cgroup in view is a lower bound.
    Watched hidden = new Watched(lineage.get(lineage.size() - 1), true);
    if (hidden.limit < hidden.cgroup.limit()) {
      considerShared(hidden);
    }

    List<Limit> now = new ArrayList<>();
    if (own != null) {
      now.add(limit(CGROUP, own.limit));
    }
    if (shared != null) {
      now.add(limit(SHARED_CGROUP, shared.limit));
    }
    if (!now.equals(limits)) {
      limits = Collections.unmodifiableList(now);
    }
  }

  /** Keeps the shared cgroup with the least room left. */
  private void considerShared(Watched found) throws IOException {
    // A pod's cgroup around its only container says nothing new, and could not name a culprit.
    boolean repeatsOwn =
        own != null
            && found.limit >= own.limit
            && found.cgroup.readUnreclaimable() - own.cgroup.readUnreclaimable()
                <= CgroupTenants.SMALL;
    if (!repeatsOwn && (shared == null || found.readFree() < shared.readFree())) {
      shared = found;
    }
  }

  /** While there is swap to go to, a cgroup at its limit slows down and nothing is killed. */
  private Limit limit(Limit.Kind kind, long bytes) throws IOException {
    long swapLeft = meminfo.reread().value("SwapFree:", 0) * KIB;
    if (swapLeft > 0 && !lineage.get(0).isSwappable()) {
      swapLeft = 0;
    }
    for (int level = 0; swapLeft > 0 && level < lineage.size(); level++) {
      swapLeft = Math.min(swapLeft, lineage.get(level).swapAllowed());
    }
    return Limit.of(kind, bytes, swapLeft > bytes / 10 ? UNENFORCED : ENFORCED, false);
  }

  @Override
  public void close() throws IOException {
    limits = Collections.emptyList();
    for (Cgroup cgroup : lineage) {
      cgroup.close();
    }
    meminfo.close();
  }

  /** A cgroup with the limit that the last survey found on it, or above it. */
  private static final class Watched {
    final Cgroup cgroup;
    final boolean inherited;
    final long limit;

    Watched(Cgroup cgroup, boolean inherited) throws IOException {
      this.cgroup = cgroup;
      this.inherited = inherited;
      this.limit = readLimit();
    }

    long readLimit() throws IOException {
      return inherited ? cgroup.inheritedLimit() : cgroup.limit();
    }

    long readFree() throws IOException {
      return limit - cgroup.readUnreclaimable();
    }
  }
}
