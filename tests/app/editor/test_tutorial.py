import re
import runpy
from pathlib import Path

from tests.app.editor.tutorial import SECTIONS, Reader

PAGE = (Path(__file__).parents[3] / "docs/tutorial.md").read_text(encoding="utf-8")


def test_the_tutorial_works_as_it_is_written(designer, monkeypatch, capsys):
    designer.leave()
    monkeypatch.setattr(designer.window.play.gamepad, "start", lambda: None)
    reader = Reader(designer.qtbot, designer.window, designer.folder)
    texts = [" ".join(text.split()) for text in PAGE.split("\n## ") if re.match(r"\d\. ", text)]
    try:
        for text, follow in zip(texts, SECTIONS, strict=True):
            reader.used.clear()
            follow(reader)
            assert [each for each in reader.used if each not in text] == []
            assert set(re.findall(r"Ctrl\+\w+", text)) <= set(reader.used)
    finally:
        reader.leave()

    monkeypatch.chdir(designer.folder)
    Path("game.py").write_text(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], encoding="utf-8")
    capsys.readouterr()
    runpy.run_path("game.py")
    assert f"It prints `{capsys.readouterr().out.strip()}`" in PAGE
