import math
import pickle
import random
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform

from idk import KernelSVC, Refusal
from idk.kernels import RBF, ArcCosine, ImproperDeep, Polynomial, parse_kernel
from idk.witness import find_witness

X = np.random.default_rng(0).uniform(-1, 1, (30, 2))


def test_the_laplacian_is_scipys():
    assert_allclose(parse_kernel("exp(-3*dist)")(X), np.exp(-3 * squareform(pdist(X))), rtol=1e-14)


@pytest.mark.parametrize(
    ("text", "kernel"),
    [
        ("exp(-2*dist^2)", RBF(2)),
        ("EXP(−2 × dist²)", RBF(2)),
        ("e**(-dist*dist/.5)", RBF(2)),
        ("rbf(gamma = 1/0.5)", RBF(2)),
        ("1 - θ/π", ArcCosine(0)),
        ("(dot + 1)^3", Polynomial(3)),
        ("Polynomial", Polynomial()),
        ("IDK(8, 4, bias=1)", ImproperDeep((8, 4), bias=1)),
        ("ImproperDeep(widths=(8,))", ImproperDeep((8,))),
        ("IDK([8,4]) * CS1(2) + 0.5*RBF()", ImproperDeep((8, 4)) * ArcCosine(1, 2) + 0.5 * RBF()),
    ],
)
def test_a_formula_is_the_kernel_that_it_spells(text, kernel):
    assert_allclose(parse_kernel(text)(X[:7], X), kernel(X[:7], X), atol=1e-12)


@pytest.mark.parametrize(
    ("text", "value"), [("-2^2", -4), ("2^3^2", 512), ("2^-1", 0.5), ("8/4/2 - 1 - 1", -1)]
)
def test_precedence_is_that_of_mathematics(text, value):
    assert parse_kernel(text)(X[:1]).item() == value


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "At the start: expected a number"),
        ("exp(-3dist)", "character 7, after “exp(-3”: expected an operator"),
        ("exp(-dist", "character 10"),
        ("dot)", "found “)”"),
        ("0,5*dot", "character 2"),
        ("1 + exq(dot)", "character 5, after “1 +”: “exq” is not known. Did you mean exp?"),
        ("exp(-||x-z||^2)", "Write dist for ‖x − z‖"),
        ("2(dot + 1)", "Write * to multiply"),
        ("x*z", "Use dot for x·z"),
        ("dot(2)", "takes no brackets"),
        ("max(dot)", "write max(…, …)"),
        ("RBF(1, 2)", "write RBF(gamma=…)"),
        ("RBF(dist)", "gamma must be a number"),
        ("IDK(2000)", "a width must be a whole number from 1 to 64"),
        ("IDK(4,4,4,4,4,4,4)", "1 to 6 widths"),
        ("Polynomial(9^9^9)", "from 1 to 16"),
        ("RBF+RBF+RBF+RBF+RBF", "4 built-in kernels"),
        ("(" * 13 + "1" + ")" * 13, "nested 12 deep"),
        ("1" + "+1" * 41, "40 operations"),
        ("1" * 201, "200 characters"),
        ("__import__('os').getcwd()", "At the start"),
        ("dot.T", "character 4"),
    ],
)
def test_a_mistake_is_reported_at_its_place(text, words):
    with pytest.raises(Refusal) as caught:
        parse_kernel(text)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [("1/dist", "size above 1e.30 where .* dist = 0"), ("sqrt(dot)", "no value"), ("9^9^9^9", "size")],
)
def test_a_value_that_is_no_number_names_a_pair(text, words):
    with pytest.raises(Refusal, match=words):
        parse_kernel(text)(X)


def test_a_typed_kernel_is_a_value_and_is_tested_before_a_fit():
    kernel = parse_kernel("tanh(dot - 1)")
    assert pickle.loads(pickle.dumps(kernel)) == kernel != parse_kernel("dot")
    with pytest.raises(Refusal, match="positive semi-definite"):
        KernelSVC(kernel).fit(X, X[:, 0] > 0)


def _extend(terms):
    def join(sign, operation):
        return st.tuples(terms, terms).map(
            lambda t: (f"({t[0][0]}){sign}({t[1][0]})", lambda x, z: operation(t[0][1](x, z), t[1][1](x, z)))
        )

    def apply(name):
        return terms.map(lambda t: (f"{name}({t[0]})", lambda x, z: getattr(math, name)(t[1](x, z))))

    pairs = {"+": float.__add__, "-": float.__sub__, "*": float.__mul__}
    return st.one_of(*(join(*pair) for pair in pairs.items()), apply("tanh"), apply("cos"))


LEAVES = [("dist", math.dist), ("dot", lambda x, z: float(x @ z)), ("2.5", lambda x, z: 2.5)]


@given(st.recursive(st.sampled_from(LEAVES), _extend, max_leaves=6))
@settings(max_examples=150)
def test_a_random_formula_has_the_value_that_python_gives(term):
    text, function = term
    assert parse_kernel(text)(X[:1], X[1:2]).item() == pytest.approx(function(X[0], X[1]), abs=1e-12)


def test_any_text_gives_a_kernel_or_a_refusal():
    words = [
        "dot",
        "dist",
        "angle",
        "exp",
        "max",
        "RBF",
        "IDK",
        "CS1",
        "ArcCosine",
        "Conjunctive",
        "pi",
        "gamma",
        "widths",
        "bias",
        "0",
        "1",
        "2",
        ".5",
        "1e999",
        "64",
    ]
    words += [*"+-*/^(),=[]²" * 2, " ", "\0", "٣", "'", "ſ", "İ", "Π", "\ud800"]
    dice, kernels = random.Random(0), 0
    for _ in range(20_000):
        with suppress(Refusal):
            K = parse_kernel("".join(dice.choices(words, k=dice.randint(1, 7))))(X[:3])
            kernels += 1
            assert np.isfinite(K).all()
    assert kernels > 500


@pytest.mark.parametrize(
    "text", ["tanh(dot - 1)", "dist", "1 - dist^2", "exp(-dist^4)", "max(1 - 2*dist, 0)^0.3"]
)
def test_a_witness_has_a_negative_squared_length(text):
    kernel = parse_kernel(text)
    found = find_witness(kernel(X))
    assert found.eigenvalue == pytest.approx(np.linalg.eigvals(kernel(X)).real.min())
    assert found.weights @ kernel(X[found.rows]) @ found.weights == pytest.approx(found.value)
    assert found.value < -0.01
    assert len(found.rows) <= 8


@pytest.mark.parametrize("text", ["exp(-3*dist)", "dot", "(dot + 1)^9", "1", "0", "pi - angle", "IDK(4,4)"])
def test_a_kernel_has_no_witness(text):
    assert find_witness(parse_kernel(text)(np.vstack([X, X[:3]]))) is None
