"""Cleaning what was copied from the web, and naming it in a file."""

import random

import pytest

from evtui.model.vm.syntax_errors import is_valid
from evtui.source.files import scenarios
from evtui.source.pasted import clean
from tests.support.model import evtui

CLEANED = [
    ("```js\nf(‘a’) // 输出：‘a’\n```\n", "f('a') // 输出：‘a’\n"),
    ("```\nf(1)\n```", "f(1)\n"),
    ("```js\nf(`a${1}`)\n```\n复制代码", "f(`a${1}`)\n"),
    ("f(1);\n```", "f(1);\n"),
    ("javascript\nCopy\nEdit\nf(1)", "f(1)"),
    ("f(() =&gt; &quot;a&quot;)", 'f(() => "a")'),
    ("1  f(`a\n2  b`)", "f(`a\nb`)"),
    ("~~~js\nf(1)\n~~~", "f(1)\n"),
    (
        "Try this:\n```js\nf()\n```\nIt prints\n```text\nab\n```",
        "// Try this:\nf()\n// It prints\n// ab\n",
    ),
    ("1 f(() => {\n2   g()\n3\n4 })", "f(() => {\n  g()\n\n})"),
    ("9. f(1)\n10. f(2)\n", "f(1)\nf(2)\n"),
    (" 1 | let a\n 2 | f(2)", "let a\nf(2)"),
    ("1f(1)\n2f(2)\nCopy code", "f(1)\nf(2)\n"),
    ("g();\n1 f(1)\n2 f(2)", "g();\nf(1)\nf(2)"),
    ("f(1)\n复制代码", "f(1)\n"),
    ("f(1)复制代码\n", "f(1)"),
    ("js\n复制代码\nf(1)", "f(1)"),
    ("javascriptCopy code\nf(1)", "f(1)"),
    *(
        (f"f(1)\n{label}\n", "f(1)\n")
        for label in ("Copy", "코드 복사", "Копировать код", "コードをコピー")
    ),
    ("f（1，2）；\n\xa0g()\u200b", "f(1,2);\n g()"),
    ("con\u200bsole。log(【…a】)", "console.log([...a])"),
    ("f(‘it’s’, “say ‘hi’，ok”, ‘it's’)", "f('it’s', \"say ‘hi’，ok\", 'it\\'s')"),
    ("f('a’, 'b’)", "f('a', 'b')"),
    ("f(”a”)；f(’’)", "f(\"a\");f('')"),
    ("for (;; i–) a – b", "for (;; i--) a - b"),
    (
        "f('，“'， `；${a（）}；`, /[/，]‘/) /* ；*/ // ；",
        "f('，“', `；${a()}；`, /[/，]‘/) /* ；*/ // ；",
    ),
    ("if (a) /，/.test(b)；x = (a) / f（b） / 2", "if (a) /，/.test(b);x = (a) / f(b) / 2"),
    ("f(`\n\\`\\`\\`\n~~~\n`)；/*\n```js\n*/", "f(`\n\\`\\`\\`\n~~~\n`);/*\n```js\n*/"),
    ("import a from ‘a’\nawait a", "import a from 'a'\nawait a"),
    ("f() ／／ 注释，好", "f() // 注释，好"),
    (
        "```html\n<p id=“a”>“x”，</p><script>f(‘a’)</script><script>f('，')\xa0</script>\n```",
        "<p id=\"a\">“x”，</p><script>f('a')</script><script>f('，')\xa0</script>\n",
    ),
    ("1 <p>\n2 <script>f()；</script>\n复制代码", "<p>\n<script>f();</script>\n"),
    ('\u200b<a onclick="f(“a”)">', '<a onclick="f(&#34;a&#34;)">'),
    ("<script type=“module”>f（）</script>", '<script type="module">f()</script>'),
]
LEFT_ALONE = [
    "f('“a”，')\xa0// ；",
    "const 复制代码 = 1\n复制代码",
    "x = typeof\n复制代码",
    "f() // 复制代码",
    "const tag = () => tag; tag\n```\nf(‘a’)\n```",
    "1\n2\n3",
    "1 | f(1)\n2 | f(2)",
    "1 + f()\n2 + f()",
    "x = {\n1: a,\n2: b}",
    "f(`\n1 a\n2 b`)",
    "import a from 'a'\nexport\xa0const b = await a",
    "let a\u200d = 1, ａ = 2",
    "f('，'",
    "<p title=“a”>，</p><script type=text/plain>f（）</script>\n复制代码",
    "<!-- <script>；</script> -->",
]


@pytest.mark.parametrize(("pasted", "expected"), CLEANED)
def test_junk_is_cleaned_once(pasted, expected):
    cleaned = clean(pasted, is_valid)
    assert cleaned.text == expected and cleaned.changes
    assert clean(expected, is_valid) == (expected, {})


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_the_rest_is_left_alone(text):
    assert clean(text, is_valid) == (text, {})


@pytest.mark.parametrize("path", scenarios().values(), ids=scenarios())
def test_a_lesson_comes_back_from_a_blog(path):
    text = path.read_text("utf-8")
    numbered = "".join(f"{n} {line}\n" for n, line in enumerate(text.splitlines(), 1))
    assert clean(text, is_valid).text == text
    assert clean(f"```\n{numbered}```\n复制代码", is_valid).text == text


def test_any_text_gets_an_answer():
    pieces = [
        *"'\"`‘’“”/\\{}()\n；\u200b<>1 a\0",
        "${",
        "```\n",
        "/*",
        "<script>",
        "复制代码",
        "<a b=",
    ]
    chosen = random.Random(1)
    for _ in range(1500):
        text = "".join(chosen.choices(pieces, k=chosen.randrange(12)))
        cleaned = clean(text, is_valid)
        assert (cleaned.text == text) == (not cleaned.changes), text


@pytest.mark.parametrize("host", ["node", "node10", "browser"])
@pytest.mark.parametrize(
    ("code", "said"),
    [
        (
            "f('；')\nf('😀')；",
            "U+FF1B FULLWIDTH SEMICOLON at line 2, column 7 was probably meant as ;",
        ),
        ("f(1)\u200b", "U+200B ZERO WIDTH SPACE at line 1, column 5 is invisible"),
        ("f('a’)", "U+2019 RIGHT SINGLE QUOTATION MARK at line 1, column 5"),
        ("1 f()\n2 f()", "begin with its number"),
    ],
)
def test_the_error_names_the_character(host, code, said):
    done = evtui("run", "-", "--host", host, code=code)
    assert done.returncode == 1 and said in done.stderr


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.mjs", "import a from ‘./b.js’"),
        ("a.ts", "let a: string = ‘b’"),
        ("a.js", "require('./b.js')"),
        ("a.html", "<p>“a”<script>f(‘a’)</script>"),
        ("a.html", "<script src=b.js></script>"),
    ],
)
def test_a_file_is_named_and_not_changed(tmp_path, name, code):
    (tmp_path / "b.js").write_text("f(‘b’)", "utf-8")
    (tmp_path / name).write_text(code, "utf-8")
    assert "U+2018 LEFT SINGLE QUOTATION MARK at line 1" in evtui("run", tmp_path / name).stderr
    assert (tmp_path / name).read_text("utf-8") == code


@pytest.mark.parametrize("host", ["node", "browser"])
@pytest.mark.parametrize("code", ["```js\nf()\n```", "```js\nf(`a`)\n```"])
def test_a_fence_is_named_whether_or_not_it_parses(host, code):
    assert "a Markdown fence" in evtui("run", "-", "--host", host, code=code).stderr


def test_an_ordinary_error_gets_no_hint():
    assert "U+" not in evtui("run", "-", code="f('；',\xa0;) // ；").stderr
