"""A name and a sentence of evidence for the findings about requests and tests."""

from evtui.analysis.flow_findings import BlockedRequests, OutlivedTest
from evtui.text import duration
from evtui.trace.schema import TEST
from evtui.wording.flows import flow_title
from evtui.wording.jobs import title_of

MOST_REQUESTS = 3


def flow_finding_words(finding: BlockedRequests | OutlivedTest) -> tuple[str, str]:
    title, took = title_of(finding.job), duration(finding.milliseconds)
    if isinstance(finding, OutlivedTest):
        test, later = (
            flow_title(flow).removeprefix(TEST) if flow else ""
            for flow in (finding.test, finding.during)
        )
        begun = f", when ‘{later}’ had begun" if later else ""
        return "outlives its test", (
            f"{title} belongs to the test ‘{test}’, and ran {took} after that test's function"
            f" last did{begun}"
        )
    whose = f" in {flow_title(finding.flow)}" if finding.flow else ""
    requests = finding.requests
    names = ", ".join(flow_title(each.flow) for each in requests[:MOST_REQUESTS])
    more = f" and {len(requests) - MOST_REQUESTS:,} more" if len(requests) > MOST_REQUESTS else ""
    verb, subject = ("was", "it") if len(requests) == 1 else ("were", "they")
    return "blocked requests", (
        f"{title} ran for {took}{whose}; {names}{more} {verb} read straight after it,"
        f" so {subject} may have waited that long"
    )
