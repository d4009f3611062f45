"""The whole history beside the last release, which takes so long that it runs only if named."""

from tests.bench import measure
from tests.bench.publish import beside_the_last_release


def run(folder):
    beside_the_last_release(measure.HISTORY, folder / "publish-history", runs=1)
