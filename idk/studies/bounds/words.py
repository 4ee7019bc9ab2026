"""The wording that the bounds page's views share."""

CONSTANTS = "Unknown constants are taken as 1."
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power(exponent: float) -> str:
    """A count, given its logarithm.

    >>> power(3.0), power(6.4765), power(1802.9999)
    ('1,000', '3.0 × 10⁶', '1.0 × 10¹⁸⁰³')
    """
    if exponent < 6:
        return f"{10**exponent:,.0f}"
    mantissa, carried = f"{10 ** (exponent % 1):.1e}".split("e")
    return f"{mantissa} × 10" + str(int(exponent) + int(carried)).translate(_RAISED)
