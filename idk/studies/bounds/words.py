"""The wording that the bounds page's views share."""

CONSTANTS = "Unknown constants are taken as 1."
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power(exponent: float) -> str:
    """A count, given its logarithm.

    >>> power(3.0), power(1802.4)
    ('1,000', '10¹⁸⁰²')
    """
    return f"{10**exponent:,.0f}" if exponent < 6 else "10" + f"{exponent:.0f}".translate(_RAISED)
