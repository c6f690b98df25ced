from tests.app.editor.designer import clip, graph_json


def test_the_crowd_follows_edits_and_outlives_a_broken_one(designer):
    designer.open(graph_json({"gait": clip("walk")}, output={"node": "gait"}))
    designer.window.stage.as_crowd.trigger()
    window, session = designer.window.stage.crowd, designer.window.session

    def playing():
        window.advance()
        return list(window.viewport.view.crowd.crowd.weights), window.banner.isVisible()

    assert playing() == (["gait"], False)
    assert len(window.roaming.crowd) == 100
    with session.edit("Run") as graph:
        graph._set(("nodes", "quick"), clip("run"))
        graph._set(("output",), {"node": "quick"})
    assert playing() == (["quick"], False)
    with session.edit("Break") as graph:
        graph._set(("nodes", "quick", "clip"), "rnu")
    assert playing() == (["quick"], True)
    assert "rnu" in window.banner.text()
    window.close()
    assert window.roaming is None
