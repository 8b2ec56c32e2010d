"""Phrase search as one Spark SQL query, on all cores: python like_join.py TEXT PHRASES"""

import json
import os
import sys

from pyspark.sql import SparkSession

QUERY = """
    SELECT phrases.value, collect_list(id)
    FROM lines JOIN phrases ON body LIKE concat('% ', phrases.value, ' %')
    GROUP BY phrases.value
"""
BODY = "concat(' ', regexp_replace(lower(value), '[.]', ''), ' ') AS body"


def main(text: str, phrases: str) -> None:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    spark = SparkSession.builder.master("local[*]").config("spark.ui.enabled", False).getOrCreate()
    lines = spark.read.text(text).selectExpr("monotonically_increasing_id() AS id", BODY)
    lines.repartition(spark.sparkContext.defaultParallelism).createTempView("lines")
    spark.read.text(phrases).hint("broadcast").createTempView("phrases")
    for phrase, ids in spark.sql(QUERY).collect():
        print(json.dumps(phrase), json.dumps(ids), sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
