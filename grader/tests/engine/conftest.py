import pytest

from spark_cluster import Cluster, Spark


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    from mrdojo.engine.runners.spark.session import Session

    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster, Session(cluster.url) as session:
        session.patience = 180  # Other tests may be using every core.
        yield Spark(cluster, session)
