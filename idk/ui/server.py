"""Settings of the whole process, which let one server carry a class."""

import gc
from functools import cache

from threadpoolctl import threadpool_limits

from idk.catalogue.plugins import load_named_plugins
from idk.course.lesson import lessons


@cache
def prepare_process() -> None:
    """Do once, before the first page is drawn."""
    load_named_plugins()
    lessons()  # this loads every study, so that the freeze covers them
    threadpool_limits(1)  # matrices are small here: a second BLAS thread triples the work for no gain
    gc.collect()
    gc.freeze()  # or every later collection walks through all of scikit-learn
