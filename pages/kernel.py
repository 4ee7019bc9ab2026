"""What does a random network say about two points?"""

from idk.ui import page

with page("kernel") as p:
    s = p.settings
    curve = s.view == "curve"
    inexact = "Only threshold units have a closed form." * s.relu

    p.controls("angle", live=True)
    p.controls("widths", "networks")
    if curve:
        p.controls("pinned", idle=inexact)
        p.controls("scaled")
        p.controls("printed", idle=inexact)
    else:
        p.controls("readout", "activation")
    with p.more():
        if curve:
            p.controls("hybrid", "readout", "activation")
        p.controls("turn")
        p.controls("length", idle="" if s.sees_length else "A threshold ignores length.")
        p.controls("seed")
    p.show()
