import pytest

from tewa.core.errors import InputError
from tewa.core.features.catalogue import TYPES
from tewa.core.features.soft import parse_distribution


def test_weights_whose_sum_overflows_are_refused_and_not_scaled_to_nothing():
    with pytest.raises(InputError, match="too large"):
        parse_distribution("fighter:1e308|bomber:1e308", TYPES)
