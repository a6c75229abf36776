from hypothesis import given
from hypothesis import strategies as st

from featurealg.formats.tables import plain_cell, spreadsheet_cell


@given(st.text("'=+-@ \ta", max_size=4))
def test_no_cell_is_a_formula_and_each_reads_back(text):
    cell = spreadsheet_cell(text)
    assert not cell.lstrip().startswith(tuple("=+-@")) and plain_cell(cell) == text
