"""The course's headings, and the point of each lesson, which is told only after its end."""

from evtui.source.course import Achievement, Lesson, Progress

_MARKS = {None: " ", Achievement.FINISHED: "✓", Achievement.PREDICTED: "★"}
# Each fits the two rows of the sentence at 80 columns, and holds on every host that runs it.
_TAKEAWAYS = {
    "call-stack": "A call goes on the stack, and leaves it when it returns. Nothing was queued,"
    " so the loop had nothing to do.",
    "classic": "Timers wait for the script to end. The inner timer is set last, so it joins the"
    " queue behind 4.",
    "closures": "A callback sees a variable as it is when it runs. The var timers share one i,"
    " which is 2 by then; each let timer has its own j.",
    "timer-argument": "Pass the function, not its result. greet('Bob') ran before setTimeout did."
    " Node refuses what it returned; a browser is silent.",
    "intervals": "An interval rejoins the timers after each run, until it is cleared. A cleared"
    " timeout leaves without running, and nothing waits for it.",
    "executor": "An executor is not queued: it runs at once, inside new Promise, and goes on after"
    " it resolves. Only the then callback waits.",
    "microtasks": "The microtask queue drains as soon as the stack is empty, new arrivals"
    " included, so they all run before the timer.",
    "chains": "A chain queues one link at a time: a2 is in no queue until a1 has returned. So two"
    " chains take turns.",
    "hidden-jobs": "Returning a promise costs two more turns. The hidden jobs, marked ◇, are why"
    " “done” comes after 3 and not after 1.",
    "rejection": "A rejection skips to the next catch. One with no handler once the microtasks"
    " have drained ends Node; a browser reports it and goes on.",
    "combinators": "race takes the first to settle, and all gives up at the first rejection. any"
    " waits for a fulfilment, and allSettled for every one.",
    "await": "An async function runs at once, up to its first await. The rest of it is a"
    " microtask, queued when what it awaits has settled.",
    "in-parallel": "In turn, each job starts when the last has ended. Promise.all"
    " is given jobs that have both begun, so the quick one ends first.",
    "for-each": "for…of waits at each await. forEach drops the promise of each call, so its “done”"
    " comes before anything is saved.",
    "stuck-await": "Nothing calls resolve for a cached read, so load() never goes on. A pending"
    " promise keeps nothing alive, and no error says so.",
    "async-generators": "Each yield hides an await, and for await adds its own. So each value"
    " takes two turns of the microtask queue.",
    "next-tick": "Node drains each queue in full before it looks at the other. Ticks go first,"
    " but one queued by a microtask waits for that drain to end.",
    "phases": "Ticks and then microtasks run straight after the callback. Check comes before the"
    " next timers phase.",
    "race": "Either can be first. It depends on whether 1 ms has passed when the loop starts.",
    "after-io": "After I/O an immediate always beats a timeout: check follows poll, and timers"
    " come later. readFile took four trips to the pool.",
    "node-10": "Node now drains microtasks after each timer. Node 10 did so only after all of"
    " them, which is why old articles give another order.",
    "poll-waits": "Poll sleeps until a timer is due. The open server keeps the loop alive, until"
    " it is closed.",
    "thread-pool": "Four hashes take the pool's four threads, so the stat has to queue until one"
    " of them is done.",
    "sockets": "Data comes in the poll phase, 'finish' in pending, and 'close' in close.",
    "socket-error": "The system refuses at once, but libuv puts the error off to the pending"
    " phase. 'close' follows in the close phase, after check.",
    "clicks": "el.click() runs the listeners with the script still on the stack, so microtasks"
    " wait. After a real click they run between the listeners.",
    "page-load": "A script sees only what is above it. A module waits until all is parsed, and"
    " then come DOMContentLoaded and load.",
    "requests": "A request waits outside the queues. Its answer comes back as a task, and the body"
    " takes one more.",
    "priorities": "Urgent tasks go first, then ordinary ones by age, then background ones. Idle"
    " callbacks take what is left.",
    "frames": "Only a paint shows a change, and none can come while a listener runs. So after a"
    " click, “Working” never reaches the screen.",
    "debounce": "Each input clears the timer and sets a new one, so search runs once, 100 ms after"
    " the last key.",
    "throttle": "The first click counts at once. Those that come before the timer has run are"
    " dropped, and do not make the rest any longer.",
    "blocking": "A delay is the least that a timer waits. Nothing else can run while the stack is"
    " busy.",
    "slow-callback": "The timer is due after 100 ms, but poll is busy with one callback until 150,"
    " and nothing interrupts a callback.",
    "yielding": "Each slice ends its callback and queues the next as a timer, so other work can"
    " run in between.",
    "starvation": "A drain ends only when the queue is empty. While each microtask queues another,"
    " the timer waits; without the if, for ever.",
    "flaky-test": "It passes only if the read beats the timer, which nothing guarantees. Wait for"
    " the callback, not for the clock.",
}


def takeaway(lesson: str) -> str:
    return _TAKEAWAYS[lesson]


def progress_mark(lesson: Lesson, progress: Progress) -> str:
    return _MARKS[progress.get(lesson.name)]


def chapter_heading(chapter: str, lessons: list[Lesson], progress: Progress) -> str:
    done = sum(lesson.name in progress for lesson in lessons)
    count = f" {done}/{len(lessons)}" if done else ""
    return f"── {chapter}{count} ".ljust(26, "─")
