"""`evtui compare`."""

import shutil
from collections.abc import Iterable
from contextlib import closing

from evtui.analysis.comparison import Comparison
from evtui.cli.reporting import highlighted
from evtui.hosts import Host
from evtui.launch import Launch
from evtui.text import one_row
from evtui.wording.comparison import comparison_sentences, comparison_table


def compare(launch: Launch, hosts: Iterable[Host]) -> int:
    with closing(Comparison(launch, hosts)) as comparison:
        results = comparison.results()
    for row in comparison_table(results, shutil.get_terminal_size().columns):
        print(highlighted(row.text) if row.is_first_difference else row.text)
    print("", *map(one_row, comparison_sentences(results)), sep="\n")
    return 0
