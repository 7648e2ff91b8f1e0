from deepautoglioma.glyphs import drawable, tag_of


def test_names_that_the_font_lacks_are_told_apart():
    names = ["星形细胞瘤", "少突胶质细胞瘤", "膠芽腫", "グリオーマ", "IDH突变型", "IDH野生型", "교모세포종"]
    drawn = [drawable(name) for name in names]
    assert len(set(drawn)) == len(names) and all(text.isascii() for text in drawn)
    assert drawable("IDH突变型 (n = 3)") == f"IDH{tag_of('突变型')} (n = 3)"


def test_other_text_is_unchanged():
    assert drawable("Zoë’s β\nязык ≥ 1") == "Zoë’s β\nязык ≥ 1"
