"""The cuda back end, through the real runner, on the stand-in driver."""

import pytest
import standin
from cuda_rounds import CASES, MODES, assert_published_fit, case_name, verified


@pytest.mark.parametrize("case", CASES, ids=case_name)
def test_kernels_are_right_in_any_order_of_threads(case):
    reports = [
        verified(*case, standin.environment(cublas=False, order=order))
        for order in ["forward", "backward", "shuffled"]
    ]
    assert all(report.get("metrics") == reports[0].get("metrics") for report in reports)


@pytest.mark.parametrize("mode", MODES)
def test_linreg_reaches_the_published_digits(mode):
    assert_published_fit(verified("linreg", {"mode": mode}, standin.environment())["metrics"])
