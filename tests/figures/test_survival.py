from deepautoglioma.figures.style import colours, new_figure
from deepautoglioma.figures.survival import kaplan_meier


def test_numbers_at_risk_and_the_key_cover_the_groups_with_patients():
    _, ax = new_figure()
    days = [365.25 * years for years in (0, 2, 5, 1, 3)]
    kaplan_meier(ax, days, [1, 1, 0, 1, 0], ["S1", "S1", "S1", "S3", "S3"], colours(["S1", "S2", "S3"]))
    assert list(ax.get_xticks()) == [0, 1, 2, 3, 4, 5]
    assert "".join(text.get_text() for text in ax.texts) == "Number at risk■322111■221100"
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["S1", "S3"]
