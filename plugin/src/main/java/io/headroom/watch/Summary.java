package io.headroom.watch;

import static io.headroom.model.Bytes.MIB;

import io.headroom.model.Alert;
import io.headroom.model.Bytes;
import io.headroom.model.Cause;
import io.headroom.model.Finding;
import io.headroom.model.Fix;
import io.headroom.model.Profile;
import io.headroom.model.Words;
import io.headroom.sizing.Prescription;
import io.headroom.sizing.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The lines at the end of an application. The last has the verdict and the one fix. */
final class Summary {
  private final Speaker speaker;
  private final Ending run;
  private final List<Finding> lines = new ArrayList<>();
  private final StringBuilder remedies = new StringBuilder();
  private Fix fix = Fix.NONE;
  private @Nullable Trouble gravest;
  private @Nullable String causeOfChange;

  Summary(Speaker speaker, Ending run) {

    this.speaker = speaker;
    this.run = run;
  }

  /** For a profile whose executors all died before their first sample. */
  void addUnsampled(Profile profile) {
    Trouble trouble = speaker.gravest(profile);
    if (trouble != null) {
      prescribe(trouble, speaker.prescription(profile));
    }
  }

  void add(Cohort cohort) {
    Profile profile = cohort.profile();
    Review review = new Review(cohort);
    Trouble trouble = speaker.gravest(profile);
    boolean hasContainer = cohort.worst().setup().mainLimit().isPresent();
    if (hasContainer || trouble != null) {
      lines.add(review.peak());
    }
    if (trouble == null) {
      lines.addAll(review.nearMisses());
    }
    if (review.overdrew()) {
      remedies.append(review.overdraft());
    }
    Prescription next = review.next(speaker, run);
    if (trouble == null && !next.fix().isEmpty() && causeOfChange == null) {
      causeOfChange = review.overdrew() ? review.culprit().name() : "OVERSIZED";
    }
    prescribe(trouble, next);
  }

  /** Takes advice with the costliest first. */
  List<Finding> finish(Losses losses, GuardLog guard, List<Finding> advice) {
    String cause = gravest != null ? gravest.cause().name() : causeOfChange;
    for (Finding finding : advice) {
      lines.add(finding);
      fix = fix.and(finding.fix());
      cause = cause == null ? finding.cause() : cause;
    }
    lines.add(
        Finding.of(
            gravest == null ? Finding.Severity.INFO : Finding.Severity.WARN,
            "SUMMARY",
            cause == null ? "HEALTHY" : cause,
            verdict(losses) + guard.summary() + remedies + pointerTo(advice),
            fix));
    return lines;
  }

  private static String pointerTo(List<Finding> advice) {
    if (advice.isEmpty()) {
      return "";
    }
    if (advice.stream().anyMatch(finding -> tag(finding).equals("OUT_OF_MEMORY/SKEW"))) {
      return " That is only a stopgap: the cure is in OUT_OF_MEMORY/SKEW.";
    }
    return advice.size() == 1
        ? " See " + tag(advice.get(0)) + "."
        : " Of the " + advice.size() + " findings above, " + tag(advice.get(0)) + " costs most.";
  }

  private static String tag(Finding finding) {
    return finding.code() + "/" + finding.cause();
  }

  private void prescribe(@Nullable Trouble trouble, Prescription next) {
    if (trouble != null && (gravest == null || gravest.alert() != Alert.EXECUTOR_LOST)) {
      gravest = trouble;
    }
    if (next.before().equals(next.after())) {
      return;
    }
    // Profiles share their keys, and the larger value serves both.
    Fix own = next.fix();
    fix = next.before().isCustom() ? larger(fix, own) : fix.and(own);
    remedies.append(next.before().isDriver() ? " For the driver:" : "").append(Remedy.of(next));
    long saving = next.containerBefore() - next.containerAfter();
    if (saving > 0) {
      remedies
          .append(" That would have been safe, and saves ")
          .append(Bytes.text(saving))
          .append(next.before().isDriver() ? "." : " for each executor.");
    }
  }

  private static Fix larger(Fix one, Fix other) {
    Settings first = new Settings(one.settings());
    Settings second = new Settings(other.settings());
    Fix both = one;
    for (Map.Entry<String, String> setting : other.settings().entrySet()) {
      String key = setting.getKey();
      if (second.size(key, MIB).orElse(0L) > first.size(key, MIB).orElse(0L)) {
        both = both.with(key, setting.getValue());
      }
    }
    return both;
  }

  private String verdict(Losses losses) {
    int lost = speaker.count(Alert.EXECUTOR_LOST);
    String others =
        losses.otherLosses() == 0
            ? ""
            : " "
                + Words.count(losses.otherLosses(), "executor")
                + " left for other or unknown reasons.";
    if (lost > 0) {
      return Words.count(lost, "executor")
          + (lost == 1 ? " was" : " were")
          + " lost to memory"
          + (run.completed() ? ", though retries saved the job." : ".")
          + losses.consequences()
          + others;
    }
    if (gravest == null) {
      // A SIGKILL with no reason can be the node's own killer.
      return "No memory alerts, and no executor "
          + (others.isEmpty() ? "was" : "is known to have been")
          + " lost to memory."
          + others;
    }
    return (run.completed() ? "The job finished, but " : "No executor was lost to memory, but ")
        + (gravest.profile().isDriver() ? "the driver" : "executors")
        + (gravest.cause() == Cause.HEAP
            ? " ran short of heap."
            : gravest.cause() == Cause.UNKNOWN
                ? " came close to a limit."
                : " ran short of room outside the heap.")
        + others;
  }
}
