//! Writes a report. Every name in it is a user's, so each format escapes all of its text.

use std::collections::HashSet;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use quick_xml::events::{BytesDecl, BytesText, Event};
use serde_json::{Value, json};

use super::{Check, Failure, LevelReport, Report};
use crate::text::{count, printable};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    Text,
    /// One object
    Json,
    /// JUnit XML, for a CI server's test report
    Junit,
    /// Annotations for GitHub Actions
    Github,
    /// A summary for a pull request or a job's page
    Markdown,
}

/// `colour` counts only for text.
pub fn write(out: &mut impl Write, report: &Report, format: Format, colour: bool) -> io::Result<()> {
    match format {
        Format::Text => text(out, report, colour),
        Format::Json => writeln!(out, "{}", json(report)),
        Format::Junit => junit(out, report),
        Format::Github => github(out, report),
        Format::Markdown => markdown(out, report),
    }
}

fn summary(report: &Report) -> String {
    let (checks, levels) = (count(report.checks().count(), "check"), count(report.levels.len(), "level"));
    match report.failed() {
        0 => format!("{checks} passed in {levels}"),
        failed => format!("{failed} of {checks} failed in {levels}"),
    }
}

/// Its scene, and its map too if another level has that scene.
fn level_name(report: &Report, level: &LevelReport) -> String {
    let is_shared = report.levels.iter().filter(|other| other.scene == level.scene).count() > 1;
    let (scene, map) = (level.scene.display(), level.map.display());
    if is_shared { format!("{scene} ({map})") } else { scene.to_string() }
}

fn location(report: &Report, check: &Check) -> String {
    format!("{}:{}", report.config.display(), check.line)
}

/// The message and then each detail, safe on a terminal.
fn lines(failure: &Failure) -> impl Iterator<Item = String> {
    [printable(&failure.message)]
        .into_iter()
        .chain(failure.details.iter().map(|line| format!("  {}", printable(line))))
}

fn text(out: &mut impl Write, report: &Report, colour: bool) -> io::Result<()> {
    let [good, bad] = [AnsiColor::Green.on_default(), AnsiColor::Red.on_default().bold()]
        .map(|style| if colour { style } else { Style::new() });
    for level in &report.levels {
        writeln!(out, "{}", printable(&level_name(report, level)))?;
        for check in &level.checks {
            if check.failures.is_empty() {
                writeln!(out, "  {good}ok{good:#}    {}", printable(&check.name))?;
            } else {
                let place = printable(&location(report, check));
                writeln!(out, "  {bad}FAIL{bad:#}  {} ({place})", printable(&check.name))?;
            }
            for line in check.failures.iter().flat_map(lines) {
                writeln!(out, "        {line}")?;
            }
        }
    }
    writeln!(out, "{}", summary(report))
}

fn json(report: &Report) -> Value {
    let failure = |failure: &Failure| {
        let mut value =
            json!({ "kind": failure.kind, "message": failure.message, "details": failure.details });
        for (key, fact) in &failure.facts {
            value[key] = fact.clone();
        }
        value
    };
    let check = |check: &Check| {
        let failures: Value = check.failures.iter().map(failure).collect();
        json!({ "name": check.name, "line": check.line, "passed": check.failures.is_empty(), "failures": failures })
    };
    let level = |level: &LevelReport| {
        json!({
            "scene": level.scene.to_string_lossy(),
            "map": level.map.to_string_lossy(),
            "checks": level.checks.iter().map(check).collect::<Value>(),
            "warnings": level.warnings,
        })
    };
    json!({
        "passed": report.failed() == 0,
        "config": report.config.to_string_lossy(),
        "total": report.checks().count(),
        "failed": report.failed(),
        "levels": report.levels.iter().map(level).collect::<Value>(),
    })
}

/// A suite for each level and a case for each check. XML forbids control characters even when escaped.
fn junit(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let mut xml = quick_xml::Writer::new_with_indent(&mut *out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    element(&mut xml, "testsuites", &totals("navbake", report.checks().collect())).write_inner_content(
        |xml| {
            report.levels.iter().try_for_each(|level| {
                let scene = level_name(report, level);
                let suite = element(xml, "testsuite", &totals(&scene, level.checks.iter().collect()));
                let cases = |xml: &mut _| {
                    let mut named = level.checks.iter().zip(case_names(level));
                    named.try_for_each(|(check, name)| test_case(xml, report, &scene, name, check))
                };
                suite.write_inner_content(cases).map(drop)
            })
        },
    )?;
    writeln!(out)
}

/// A CI server merges the cases that have one name, so a failure could hide behind a pass.
fn case_names(level: &LevelReport) -> Vec<String> {
    let mut taken = HashSet::new();
    let names = level.checks.iter().map(|check| {
        let mut name = check.name.clone();
        for number in 2.. {
            if taken.insert(printable(&name)) {
                break;
            }
            name = format!("{} #{number}", check.name);
        }
        name
    });
    names.collect()
}

fn totals(name: &str, checks: Vec<&Check>) -> [(&'static str, String); 4] {
    let errors = checks.iter().filter(|check| check.is_error()).count();
    let failed = checks.iter().filter(|check| !check.failures.is_empty()).count();
    let [tests, failures, errors] = [checks.len(), failed - errors, errors].map(|number| number.to_string());
    [("name", name.to_owned()), ("tests", tests), ("failures", failures), ("errors", errors)]
}

fn element<'a, W: Write>(
    xml: &'a mut quick_xml::Writer<W>,
    name: &'a str,
    attributes: &[(&str, String)],
) -> quick_xml::ElementWriter<'a, W> {
    let add = |element: quick_xml::ElementWriter<'a, W>, (key, value): &(&str, String)| {
        element.with_attribute((*key, printable(value).as_str()))
    };
    attributes.iter().fold(xml.create_element(name), add)
}

fn test_case<W: Write>(
    xml: &mut quick_xml::Writer<W>,
    report: &Report,
    scene: &str,
    name: String,
    check: &Check,
) -> io::Result<()> {
    let (file, line) = (report.config.to_string_lossy().into_owned(), check.line.to_string());
    let attributes = [("name", name), ("classname", scene.to_owned()), ("file", file), ("line", line)];
    let case = element(xml, "testcase", &attributes);
    let Some(first) = check.failures.first() else { return case.write_empty().map(drop) };
    // Most readers show only one failure of a case, so that one holds them all.
    let all = check.failures.iter().flat_map(lines).collect::<Vec<_>>().join("\n");
    let tag = if check.is_error() { "error" } else { "failure" };
    let attributes = [("type", first.kind.to_owned()), ("message", first.message.clone())];
    let body =
        |xml: &mut _| element(xml, tag, &attributes).write_text_content(BytesText::new(&all)).map(drop);
    case.write_inner_content(body).map(drop)
}

fn github(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let data = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(&printable(text)).replace(':', "%3A").replace(',', "%2C");
    let file = property(&report.config.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
    for level in &report.levels {
        let scene = level_name(report, level);
        for warning in &level.warnings {
            let (line, title) = (level.line, property(&scene));
            writeln!(out, "::warning file={file},line={line},title={title}::{}", data(&printable(warning)))?;
        }
        for check in &level.checks {
            let title = property(&format!("{scene}: {}", check.name));
            for failure in &check.failures {
                let message = data(&lines(failure).collect::<Vec<_>>().join("\n"));
                writeln!(out, "::error file={file},line={},title={title}::{message}", check.line)?;
            }
        }
    }
    writeln!(out, "{}", summary(report))
}

fn markdown(out: &mut impl Write, report: &Report) -> io::Result<()> {
    writeln!(out, "## Navigation: {}\n\n| Level | Passed | Failed |\n|---|--:|--:|", summary(report))?;
    let scene = |level: &LevelReport| literal(&level_name(report, level));
    for level in &report.levels {
        let passed = level.checks.iter().filter(|check| check.failures.is_empty()).count();
        writeln!(out, "| {} | {passed} | {} |", scene(level), level.checks.len() - passed)?;
    }
    for level in
        report.levels.iter().filter(|level| level.failures().next().is_some() || !level.warnings.is_empty())
    {
        writeln!(out, "\n### {}\n", scene(level))?;
        for check in level.checks.iter().filter(|check| !check.failures.is_empty()) {
            writeln!(out, "- **Failed:** {} ({})", literal(&check.name), literal(&location(report, check)))?;
            for failure in &check.failures {
                writeln!(out, "  - {}", literal(&failure.message))?;
                for detail in &failure.details {
                    writeln!(out, "    - {}", literal(detail))?;
                }
            }
        }
        for warning in &level.warnings {
            writeln!(out, "- **Warning:** {}", literal(warning))?;
        }
    }
    Ok(())
}

/// Text that Markdown shows as it is, even at the start of a list item.
fn literal(text: &str) -> String {
    let text = printable(text.trim());
    // After nothing but digits, a few more marks would start a list.
    let first_other = text.find(|c: char| !c.is_ascii_digit());
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        if "\\`*_[]<>&|~#$@!".contains(c) || Some(at) == first_other && "-+=.)".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
