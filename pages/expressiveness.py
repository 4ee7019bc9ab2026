"""Which kernel is more general?"""

from idk.ui import page
from idk.ui.inputs import input_controls, more_input_controls

with page("expressiveness") as p:
    s = p.settings
    if s.view == "extremes":
        p.controls("blend", "factor", "size", live=True)
    elif s.view == "order":
        p.controls("family", "normalised", "centred", "seed")
    else:
        p.controls("family", "normalised")
        if s.view == "shatter":
            p.controls("rung", "subset", live=True)
        else:
            p.controls("centred")
        input_controls(p, needs_bits=s.family == "conjunctive")
        if s.view == "accuracy":
            p.controls("C", live=True)
        with p.more():
            if s.view == "shatter" and not s.uses_bits:
                p.controls("seed")
            else:
                more_input_controls(p)
    p.show()
