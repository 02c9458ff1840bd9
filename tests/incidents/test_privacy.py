import pytest
from hypothesis import given
from hypothesis import strategies as st

from quakeapp.incidents.privacy import MASK, mask_phone_numbers


@pytest.mark.parametrize(
    "number",
    [
        *["+39 0862 123456", "333.123.4567", "0535/29535", "06.12.34.56.78", "(707) 555-0134", "+1-787-555-0134"],
        *["555-0134", "0991234567", "+56 9 8765 4321", "987.654.321", "099-12-34-567", "٠٧٨٥٥٥٠١٣٤"],
    ],
)
def test_numbers_are_masked_as_people_write_them(number):
    assert mask_phone_numbers(f"call {number}, quickly") == f"call {MASK}, quickly"


def test_a_number_in_a_chat_link_is_masked():
    assert "5550134" not in mask_phone_numbers("https://wa.me/17075550134")


@pytest.mark.parametrize(
    "text",
    [
        "M6.4 at 08:24:26, 12 dead, 300 injured, call 112",
        "on 2020-01-07 08:24 or 20/05/2012 04:03",
        "we are at 44.8331, 11.2945",
        "1,500,000 without power",
        "https://example.org/status/1214463729001",
    ],
)
def test_other_figures_stay(text):
    assert mask_phone_numbers(text) == text


@given(
    st.lists(st.from_regex(r"[0-9]{3,4}", fullmatch=True), min_size=3, max_size=4), st.sampled_from(["", " ", "-", "."])
)
def test_no_grouping_of_nine_digits_gets_through(groups, separator):
    assert mask_phone_numbers(f"tel {separator.join(groups)}") == f"tel {MASK}"
