//! A log in SARIF 2.1.0, for code scanning services.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};
use std::path::{Component, Path};

use serde_json::{Value, json};

use super::text::{explain, supply};
use crate::audit::{Causes, Finding, Verdict};
use crate::classpath::Entry;
use crate::verify::Place;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// Writes a result for each finding that an expectation file would list, and for each guarded
/// reference. Undecided classes are notifications of the run.
pub fn sarif(out: &mut impl Write, verdicts: &[Verdict]) -> io::Result<()> {
    // The results are written one at a time, since there may be very many.
    write!(out, r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"results":["#)?;
    let (mut rules, mut seen) = (BTreeMap::new(), HashSet::new());
    for verdict in verdicts {
        let errors = verdict.findings().iter().map(|finding| (finding, "error"));
        for (finding, level) in errors.chain(verdict.guarded.iter().map(|it| (it, "note"))) {
            let key = finding.key(&verdict.entry);
            if seen.insert((key.clone(), level)) {
                rules.insert(finding.fault.rule.id(), finding.fault.rule);
                let comma = if seen.len() > 1 { "," } else { "" };
                write!(out, "{comma}\n{}", result(finding, &verdict.entry, level, &key))?;
            }
        }
    }
    let rules = rules.values().map(|rule| {
        json!({
            "id": rule.id(),
            "shortDescription": message(rule.summary()),
            "help": message(&format!("JVMS {}: {}", rule.section(), rule.summary())),
        })
    });
    let tool = json!({ "driver": {
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.collect::<Value>(),
    }});
    let doubts = Causes::of(verdicts).doubts;
    let notifications = doubts.iter().map(|cause| {
        let locations: Value = cause.affected.iter().take(1).map(|it| location(it, None)).collect();
        let text =
            format!("no verdict on {} class(es): {}", cause.affected.len(), explain(cause.reason));
        json!({ "level": "error", "message": message(&text), "locations": locations })
    });
    let invocation = json!({
        "executionSuccessful": doubts.is_empty(),
        "toolExecutionNotifications": notifications.collect::<Value>(),
    });
    writeln!(out, "\n],\"tool\":{tool},\"invocations\":[{invocation}]}}]}}")
}

fn result(finding: &Finding, entry: &Entry, level: &str, key: &str) -> Value {
    let Finding { fault, file, reference, expected } = finding;
    let own =
        Place { class: entry.name.clone(), method: fault.method.clone(), offset: fault.offset };
    let location = match (&fault.needed_by, file) {
        (Some(by), _) if by.class == entry.name && fault.method.is_none() => {
            location(entry, Some(by))
        }
        (_, Some(file)) => location(file, Some(&Place { class: file.name.clone(), ..own })),
        _ => location(entry, None),
    };
    let mut sentences = vec![format!("{}: {}", fault.error, fault.message)];
    sentences.extend(reference.iter().flat_map(|it| &it.suppliers).map(supply));
    sentences.extend((level == "note").then(|| "the code catches the error".into()));
    json!({
        "ruleId": fault.rule.id(),
        "level": level,
        "message": message(&sentences.join("; ")),
        "locations": [location],
        "partialFingerprints": { "key/v1": key },
        "suppressions": Vec::from_iter(expected.then(|| json!({ "kind": "external" }))),
    })
}

fn location(entry: &Entry, place: Option<&Place>) -> Value {
    let (name, kind) = match place.and_then(|it| it.method.as_ref()) {
        Some((name, descriptor)) => (format!("{}.{name}{descriptor}", entry.name), "member"),
        None => (entry.name.to_string(), "type"),
    };
    json!({
        "physicalLocation": { "artifactLocation": { "uri": uri(&entry.file()) } },
        "logicalLocations": [{ "fullyQualifiedName": name, "kind": kind }],
        "properties": { "entry": entry.path, "offset": place.and_then(|it| it.offset) },
    })
}

/// Keeps a text from being read as a placeholder or a link (SARIF 3.11.5, 3.11.6).
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "\\](") })
}

fn uri(file: &Path) -> String {
    let encode = |&byte: &u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"-._~$".contains(&byte) => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    };
    let parts = file.components().filter(|it| *it != Component::RootDir);
    let parts = parts.map(|it| it.as_os_str().as_encoded_bytes().iter().map(encode).collect());
    let scheme = if file.is_absolute() { "file:///" } else { "" };
    scheme.to_owned() + &parts.collect::<Vec<String>>().join("/")
}
