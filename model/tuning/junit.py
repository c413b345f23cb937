"""The report for a build server."""

from collections.abc import Sequence
from xml.etree import ElementTree

from ..declare.words import NOT_IN_XML
from .marking import Checked


def junit_report(suites: Sequence[tuple[str, Checked]]) -> bytes:
    """A titled suite for each file. An open expectation is skipped, as test runners report an expected failure."""
    root = ElementTree.Element("testsuites")
    for title, checked in suites:
        statuses, errors = [one.status for one in checked.verdicts], int(checked.error is not None)
        counts = {"failures": statuses.count("failed"), "skipped": statuses.count("open")}
        suite = _element(root, "testsuite", name=title, errors=errors, tests=len(statuses) + errors, **counts)
        if errors:
            case = _element(suite, "testcase", classname=title, name="the project is valid")
            _element(case, "error", message=checked.cause)
        for verdict in checked.verdicts:
            expectation = verdict.expectation
            # Build servers tell cases apart by class and name alone, and several files may share both.
            subject = ".".join([*[title] * (len(suites) > 1), *expectation.subject])
            case = _element(suite, "testcase", classname=subject, name=expectation.name)
            if not verdict.passed:
                _element(case, "skipped" if verdict.status == "open" else "failure", message=verdict.reason)
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True) + b"\n"


def _element(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    texts = {key: NOT_IN_XML.sub("\ufffd", str(value)) for key, value in attributes.items()}
    return ElementTree.SubElement(parent, tag, texts)
