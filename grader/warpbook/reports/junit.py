"""JUnit XML, as GitHub and GitLab read it: a suite per chapter and a case per exercise."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from warpbook.base.console import printable
from warpbook.diagnostics import render_text
from warpbook.grading.results import ExerciseResult

_ELEMENTS = {"failed": "failure", "not-started": "failure", "error": "error", "skipped": "skipped"}


def _xml_text(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "", printable(text))


def _totals(results: Sequence[ExerciseResult]) -> dict[str, str]:
    elements = [_ELEMENTS.get(result.status) for result in results]
    return {
        "tests": str(len(results)),
        "failures": str(elements.count("failure")),
        "errors": str(elements.count("error")),
        "skipped": str(elements.count("skipped")),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }


def _case(result: ExerciseResult) -> ElementTree.Element:
    case = ElementTree.Element(
        "testcase",
        classname=_xml_text(result.chapter),
        name=result.id,
        time=f"{result.seconds:.3f}",
    )
    if result.file:
        case.set("file", _xml_text(str(result.file)))
    if element := _ELEMENTS.get(result.status):
        message = result.reason or result.findings[0].message
        details = [render_text(finding.diagnostic) for finding in result.findings]
        verdict = ElementTree.SubElement(
            case, element, message=_xml_text(message), type=result.status
        )
        verdict.text = _xml_text("\n\n".join([result.reason, *details]).strip())
    return case


def junit_xml(results: Sequence[ExerciseResult]) -> str:
    root = ElementTree.Element("testsuites", _totals(results), name="warpbook")
    for chapter in dict.fromkeys(result.chapter for result in results):
        own = [result for result in results if result.chapter == chapter]
        suite = ElementTree.SubElement(root, "testsuite", _totals(own), name=_xml_text(chapter))
        suite.extend([_case(result) for result in own])
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'
