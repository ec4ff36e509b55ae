package io.headroom.spark;

import io.headroom.sizing.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import scala.Tuple2;

/** Reads Spark's settings. */
final class Confs {
  private static final Pattern AMOUNT =
      Pattern.compile("(?i)(memory|overhead|factor|fraction|size|cores|cpus)$");

  private Confs() {}

  static Settings settings(SparkConf conf) {
    Map<String, String> values = new HashMap<>();
    for (Tuple2<String, String> setting : conf.getAll()) {
      String key = setting._1();
      // Spark expands references such as ${env:MEMORY} in its typed settings, and not in text.
      values.put(
          key,
          AMOUNT.matcher(key).find()
              ? conf.getWithSubstitution(key).getOrElse(setting::_2)
              : setting._2());
    }
    return new Settings(values, org.apache.spark.package$.MODULE$.SPARK_VERSION());
  }

  /** A value that is neither true nor false costs one line, and counts as the default. */
  static boolean flag(SparkConf conf, String key, boolean fallback) {
    String value = conf.get(key, Boolean.toString(fallback)).trim();
    if (value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false")) {
      return Boolean.parseBoolean(value);
    }
    Host.sayBadValue(
        key + "=" + value + " is neither true nor false; using the default, " + fallback + ".");
    return fallback;
  }
}
