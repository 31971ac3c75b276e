import gzip
import os
import shutil
import sys

import pytest
from pyspark.sql import SparkSession, functions

import likeso

pytestmark = pytest.mark.filterwarnings("ignore::likeso.DoubtWarning")


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    import pyspark

    if not (shutil.which("java") or os.environ.get("CI")):
        pytest.skip("Spark needs Java")
    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable, SPARK_HOME=pyspark.__path__[0]
    )
    os.environ.update(SPARK_WORKER_DIR=str(tmp_path_factory.mktemp("work")), SPARK_SCALA_VERSION="2.13")
    builder = SparkSession.builder.master("local-cluster[2,1,1024]").config("spark.ui.enabled", "false")
    session = (
        builder.config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .getOrCreate()
    )
    yield session
    session.stop()


def test_udf_equals_the_local_result(spark):
    rule = likeso.learn([("user7@host3.example", "HOST3: 7")], inputs=["user15@host0.example"])
    mail = functions.expr("if(id % 1000 = 5, NULL, concat('user', id, '@host', id % 17, '.example'))")
    frame = spark.range(50_000, numPartitions=4).withColumn("mail", mail)
    table = frame.withColumn("label", likeso.spark.udf(rule)("mail")).toArrow()
    assert table["label"].to_pylist() == rule.apply(table["mail"]).to_pylist()
    assert table["label"].null_count == 50 and "HOST2: 19" in table["label"].to_pylist()


def test_fill_sees_every_partitions_shapes(spark):
    # Only the last row of the last partition shows that the day comes first.
    day = "CASE WHEN id = 0 THEN '06/06/2022' WHEN id = 39999 THEN '25/11/2020' ELSE '03/04/2021' END"
    frame = spark.range(40_000, numPartitions=4).selectExpr(
        f"{day} AS `the.day`", "if(id = 0, '2022-06-06', NULL) AS iso"
    )
    counts = dict(likeso.spark.fill(frame, "iso").groupBy("iso").count().collect())
    assert counts == {"2022-06-06": 1, "2021-04-03": 39_998, "2020-11-25": 1}


def test_extract_over_a_folder(spark, tmp_path):
    log = "user=ada took 12 ms\nuser=grace took 340 ms\n"
    (tmp_path / "a.log").write_text(log)
    (tmp_path / "b.log.gz").write_bytes(gzip.compress(b"restart\nuser=alan took 7 ms\n"))
    rule = likeso.extract(log, {"user": "ada", "ms": "12"}).rule
    rows = likeso.spark.extract(spark, rule, str(tmp_path)).collect()
    found = sorted((row.user, row.ms, row.file.rsplit("/")[-1]) for row in rows)
    assert found == [("ada", "12", "a.log"), ("alan", "7", "b.log.gz"), ("grace", "340", "a.log")]
