import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from idk.tables.cells import Cells

PLAIN = st.from_regex(r"-?[0-9]{1,4}(\.[0-9]{1,4})?", fullmatch=True)


class Careful(Cells):
    plain = False


@given(st.lists(PLAIN, min_size=1, max_size=4, unique=True), st.sampled_from(".,"))
@example(["1.234", "12.500"], ",")
@example(["1.234", "0.500"], ",")
def test_the_quick_reading_of_plain_numbers_is_the_careful_one(texts, usual):
    quick, careful = (kind("x", np.arange(len(texts)), texts, (), usual) for kind in (Cells, Careful))
    assert quick.plain
    assert (quick.own_decimal, quick.numbers.tolist()) == (careful.own_decimal, careful.numbers.tolist())
