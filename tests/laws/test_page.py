from bench import make_laws_page
from featurealg.laws import LAWS


def test_the_manual_lists_the_laws_as_they_are():
    page = make_laws_page.PAGE.read_text("utf-8")
    assert page == make_laws_page.current_page(), "run: python -m bench.make_laws_page"
    assert all(f"`{name}`" in page for name in LAWS)
