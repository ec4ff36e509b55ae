"""Times one job in turn without Headroom, with it, and with Spark's own process metrics.

Every run gets a new context in the same JVM, so that compiling adds little noise. Each round prints
the three times, then the processor time of Headroom's threads. Usage: slowdown.py JOB SIZE ROUNDS
"""

import itertools
import sys
import time
from collections.abc import Callable

import pandas as pd
from pyspark.sql import SparkSession
from pyspark.sql.functions import pandas_udf

Job = Callable[[SparkSession, int], None]

WARM_UP_ROUNDS = 3
ARMS = [
    {},
    {"spark.plugins": "io.headroom.HeadroomPlugin"},
    {
        "spark.executor.processTreeMetrics.enabled": "true",
        "spark.executor.metrics.pollingInterval": "1s",
    },
]
OFF = {
    "spark.plugins": "",
    "spark.executor.processTreeMetrics.enabled": "false",
    "spark.executor.metrics.pollingInterval": "0",
}


def sql(spark: SparkSession, size: int) -> None:
    rows = spark.range(0, size, 1, 8)
    sales = rows.selectExpr("id % 200000 AS customer", "xxhash64(md5(string(id))) % 100 AS price")
    sales.groupBy("customer").sum("price").orderBy("sum(price)").write.format("noop").mode(
        "overwrite"
    ).save()


def pandas(spark: SparkSession, size: int) -> None:
    @pandas_udf("long")
    def digits(ids: pd.Series) -> pd.Series:
        return ids.astype(str).str.len()

    spark.range(0, size, 1, 8).select(digits("id")).groupBy().sum().collect()


def tiny_tasks(spark: SparkSession, size: int) -> None:
    spark.sparkContext._jsc.sc().range(0, size, 1, size).count()


def headroom_seconds(spark: SparkSession) -> float:
    """Of its own threads, and of the one on which Spark calls its listeners."""
    jvm = spark.sparkContext._jvm
    clock = jvm.java.lang.management.ManagementFactory.getThreadMXBean()
    threads = jvm.java.lang.Thread.getAllStackTraces().keySet().toArray()
    ours = [thread.getId() for thread in threads if "headroom" in thread.getName()]
    return sum(clock.getThreadCpuTime(thread) for thread in ours) / 1e9


def seconds(job: Job, size: int, arm: dict[str, str]) -> tuple[float, float]:
    """On the clock, and in Headroom's threads."""
    spark = SparkSession.builder.config(map=OFF | arm).getOrCreate()
    job(spark, size // 100)  # Starts the Python workers.
    before = headroom_seconds(spark)
    start = time.perf_counter()
    job(spark, size)
    elapsed = time.perf_counter() - start
    ours = headroom_seconds(spark) - before
    spark.stop()
    return elapsed, ours


def main(name: str, size: str, rounds: str) -> None:
    job = {"sql": sql, "pandas": pandas, "tiny-tasks": tiny_tasks}[name]
    for arm in ARMS * WARM_UP_ROUNDS:
        seconds(job, min(int(size), 10_000) if job is tiny_tasks else int(size), arm)
    # Every order in turn, so that no arm always runs in the wake of the same one.
    orders = itertools.cycle(itertools.permutations(range(len(ARMS))))
    for order in itertools.islice(orders, int(rounds)):
        times = {arm: seconds(job, int(size), ARMS[arm]) for arm in order}
        print("Round:", *(times[arm][0] for arm in sorted(times)), times[1][1], flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
