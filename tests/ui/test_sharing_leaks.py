"""The picture of a step is drawn from what may be saved, and not from the screen."""

from tests.support.screen import sees
from tests.test_sharing import texts_in
from tests.ui.test_sharing import share

PAGE = """<input id=user><p id=note></p><script>
const secret = (name) => ['SEC', 'RET', name].join('');
user.value = secret('TYPED');
note.textContent = 'total ' + 6 * 7;
async function load() { await fetch('/api/' + secret('PATH')); }
load();
console.log('asked');
</script>"""


async def test_the_picture_of_a_step(debugger, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.html").write_text(PAGE)
    async with debugger(tmp_path / "page.html", "browser", size=(160, 50)) as pilot:
        while (
            pilot.app.session.cursor.moment.trace.writes["step"][0] > pilot.app.session.cursor.step
        ):
            await pilot.press("s")
        await pilot.press("g")
        await sees(pilot, "#page", "SECRETTYPED")
        text = " ".join(texts_in(await share(pilot, "Share this step")))
        await sees(pilot, "#page", "SECRETTYPED")
    assert ("total 42" in text, "api/" in text, "load #1" in text) == (True, True, True)
    assert ("SECRETTYPED" in text, "SECRETPATH" in text) == (False, False)
