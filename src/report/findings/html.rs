//! The report as one page, which needs no scripts and no other files.

use std::collections::BTreeMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use similar::{ChangeTag, TextDiff};

use super::{Finding, Report, plural};
use crate::campaign::Verdicts;
use crate::rules::Rule;

/// The report as HTML.
pub fn html(report: &Report) -> String {
    let title = format!("classcheck: {}", plural(report.findings.len() as u64, "finding"));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (title) }
                p {
                    (plural(report.cases, "case")) " in " (format!("{:.1}", report.seconds)) " s, with "
                    code { "--seed " (report.seed) " " (report.selection.join(" ")) }
                    @if report.interrupted { " " strong { "The run was interrupted." } }
                }
                nav { a href="#matrix" { "Conformance" } " · " a href="#findings" { "Findings" } }
                (totals(report))
                @if !report.now_passing.is_empty() {
                    p { "Expected to fail, but now passing: " (report.now_passing.join(", ")) }
                }
                h2 #matrix { "Conformance by section of the JVMS" }
                p {
                    "Each cell gives the cases that passed or showed a known deviation, "
                    "out of those that were judged. A failure with no link was expected, "
                    "or is counted under a finding of another section."
                }
                (matrix(report))
                h2 #findings { "Findings" }
                @if report.findings.is_empty() { p { "None." } }
                @for (number, it) in (1..).zip(&report.findings) { (finding(number, it)) }
            }
        }
    };
    page.into_string()
}

fn totals(report: &Report) -> Markup {
    let headings =
        ["Findings", "Passed", "Known", "Inconclusive", "Skipped", "Failed", "Of those, expected"];
    html! {
        div.scroll { table.totals {
            tr { th { "Target" } @for heading in headings { th { (heading) } } }
            @for (at, target) in report.targets.iter().enumerate() {
                @let Verdicts { passed, known, inconclusive, skipped, failed } = target.counts.total();
                @let (found, expected) = (report.findings_of(at).count() as u64, target.counts.expected.values().sum());
                tr {
                    th { (target.name) }
                    @for count in [found, passed, known, inconclusive, skipped, failed, expected] { td { (count) } }
                }
            }
        } }
    }
}

fn matrix(report: &Report) -> Markup {
    let mut sections: BTreeMap<Vec<u32>, Vec<Rule>> = BTreeMap::new();
    for rule in Rule::all() {
        let numbers = rule.section().split('.').map(|part| part.parse().unwrap_or(u32::MAX));
        sections.entry(numbers.collect()).or_default().push(rule);
    }
    let cells =
        |ids: &[&str]| html! { @for at in 0..report.targets.len() { (cell(report, at, ids)) } };
    html! {
        div.scroll { table.matrix {
            thead { tr { th { "Section" } th { "Rules" } @for target in &report.targets { th { (target.name) } } } }
            @for rules in sections.values() {
                tr {
                    th { (rules[0].section()) }
                    td.rules { @for rule in rules { span title=(rule.summary()) { (rule) } " " } }
                    (cells(&Vec::from_iter(rules.iter().map(|rule| rule.id()))))
                }
            }
            tr { th { "Any" } td.rules { "valid classes and random scenarios" } (cells(&["valid"])) }
        } }
    }
}

fn cell(report: &Report, target: usize, ids: &[&str]) -> Markup {
    let rules = &report.targets[target].counts.rules;
    let verdicts: Verdicts = ids.iter().filter_map(|&id| rules.get(id).copied()).sum();
    let findings = report.findings_of(target).filter(|(_, it)| ids.contains(&it.rule.as_str()));
    let class = match verdicts {
        Verdicts { failed: 1.., .. } => "failed",
        Verdicts { known: 1.., .. } => "known",
        Verdicts { passed: 1.., .. } => "passed",
        _ => "untested",
    };
    html! {
        td class=(class) title=(verdicts) {
            @if verdicts.judged() == 0 { "not tested" } @else {
                b { (verdicts.passed + verdicts.known) " / " (verdicts.judged()) }
                @if verdicts.known > 0 { " (" (verdicts.known) " known)" }
            }
            @for (number, it) in findings { " " a href={ "#finding-" (number) } title=(it.rule) { "#" (number) } }
        }
    }
}

fn finding(number: usize, finding: &Finding) -> Markup {
    let (about, what) = finding.title();
    let difference = TextDiff::from_lines(&finding.expected_trace, &finding.actual_trace);
    html! {
        section id={ "finding-" (number) } {
            h3 { "#" (number) " " code { (about) } ": " (what) }
            dl {
                dt { "target" } dd { (finding.target) }
                @for (label, value) in finding.rows() { dt { (label) } dd { (value) } }
            }
            div.pair {
                figure { figcaption { "Case" } pre { (finding.case) } }
                @if !finding.actual_trace.is_empty() {
                    figure {
                        figcaption { "Trace: " del { "- expected" } " " ins { "+ actual" } }
                        pre.trace { @for line in difference.iter_all_changes() {
                            @match line.tag() {
                                ChangeTag::Equal => span { "  " (line.value()) },
                                ChangeTag::Delete => del { "- " (line.value()) },
                                ChangeTag::Insert => ins { "+ " (line.value()) },
                            }
                        } }
                    }
                }
            }
        }
    }
}
