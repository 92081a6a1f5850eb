"""`evtui` with no file and no screen."""

from evtui.source.files import scenarios


def list_lessons() -> int:
    print("Open a program with `evtui FILE`, or one of these scenarios with `evtui NAME`:\n")
    for name, path in scenarios().items():
        comment = path.read_text(encoding="utf-8").partition("\n")[0]
        title = comment.removeprefix("// ").removeprefix("<!-- ").removesuffix(" -->")
        print(f"  {name:<18} {title}")
    return 0
