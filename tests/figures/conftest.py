import pytest
from deepautoglioma.figures import style


@pytest.fixture
def drawn(monkeypatch):
    """The figures that become pictures during a test."""
    figures, render = [], style.picture
    monkeypatch.setattr(style, "picture", lambda figure, text: figures.append(figure) or render(figure, text))
    return figures
