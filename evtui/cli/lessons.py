"""`evtui` with no file and no screen."""

from evtui.debugger.progress import read_progress
from evtui.source.course import chapters
from evtui.wording.lessons import chapter_heading, progress_mark


def list_lessons() -> int:
    print("Open a program with `evtui FILE`, or one of these lessons with `evtui NAME`:")
    progress = read_progress()
    for chapter, lessons in chapters().items():
        print(f"\n{chapter_heading(chapter, lessons, progress)}")
        for lesson in lessons:
            print(f"{progress_mark(lesson, progress)} {lesson.name:<18} {lesson.title}")
    return 0
