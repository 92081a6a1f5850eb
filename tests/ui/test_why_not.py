"""`w` on a line of the source."""

from tests.support.screen import screen, shown

PROGRAM = """const timer = setTimeout(() => {
  console.log('rings')
}, 10)
console.log('set')
clearTimeout(timer)
function unused() { return 1 }
// The end."""


def dialog(pilot):
    return shown(pilot, "OptionList")


async def test_each_step_of_the_answer_can_be_jumped_to(debugger):
    async with debugger(PROGRAM) as pilot:
        await pilot.press("j", "w")
        assert "Why not line 2?" in "".join(screen(pilot))
        assert "Line 2 never ran in this run." in dialog(pilot)
        assert "It was cleared at line 5" in dialog(pilot)
        await pilot.press("end", "enter")
        assert "5▶ clearTimeout" in "".join(screen(pilot))


async def test_after_a_step_w_is_about_the_callback_again(debugger):
    async with debugger(PROGRAM) as pilot:
        await pilot.press("j", "end", "w")
        assert "Why “set” (line 4)?" in "".join(screen(pilot))


async def test_a_line_that_ran_leads_to_its_step(debugger):
    async with debugger(PROGRAM) as pilot:
        await pilot.press("j", "j", "j", "w")
        assert "Line 4 ran once" in dialog(pilot)
        await pilot.press("enter")
        assert "4▶ console.log" in "".join(screen(pilot))


async def test_a_line_with_no_code(debugger):
    async with debugger(PROGRAM) as pilot:
        await pilot.press(*"jjjjjj", "w")
        assert "Line 7 has no statement." in shown(pilot, "Sentence")


async def test_it_does_not_tell_of_a_hidden_future(debugger):
    async with debugger("console.log(1)\nif (1)\n  console.log(2)") as pilot:
        await pilot.press("u", "escape", "j", "j", "w")
        assert "has not run so far" in " ".join(screen(pilot))
