package io.headroom.cost;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** One figure from each round, with 95% confidence intervals. */
final class Rounds {
  private final DescriptiveStatistics figures;

  Rounds(List<double[]> rounds, ToDoubleFunction<double[]> figure) {
    figures = new DescriptiveStatistics(rounds.stream().mapToDouble(figure).toArray());
  }

  double mean() {
    return figures.getMean();
  }

  /** The mean, and half of its interval. */
  String meanWithInterval(String format) {
    double count = (double) figures.getN();
    double t = new TDistribution(count - 1).inverseCumulativeProbability(0.975);
    return format.formatted(mean(), t * figures.getStandardDeviation() / Math.sqrt(count));
  }

  /**
   * The median and the ends of its interval, by the sign test, which a stalled round cannot sway.
   */
  String medianWithInterval(String format) {
    double[] sorted = figures.getSortedValues();
    int rank = new BinomialDistribution(sorted.length, 0.5).inverseCumulativeProbability(0.025);
    return rank == 0
        ? "too few rounds"
        : format.formatted(
            figures.getPercentile(50), sorted[rank - 1], sorted[sorted.length - rank]);
  }
}
