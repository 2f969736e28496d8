//! Which features of a JVM a case needs.

use crate::case::{Assembled, Feature, Features, LoaderId, Step};
use crate::classfile::{ClassFile, Instructions, MemberRef, Op, Tag};
use crate::rules::Phase;
use crate::runtime::Run;

/// The feature that a method needs, by the start of its class's name. The first row that fits counts.
const CLASSES: &[(&str, Feature)] = &[
    ("java/lang/ClassLoader", Feature::Loaders),
    ("java/lang/Class", Feature::Reflection),
    ("java/lang/reflect/", Feature::Reflection),
    ("java/lang/invoke/", Feature::Invokedynamic),
    ("java/lang/Thread", Feature::Threads),
    ("java/", Feature::Library),
];

/// The features without which a JVM cannot do what the reference did with a case.
pub fn needs(case: &Assembled<'_>, run: &Run) -> Features {
    let checks = super::broken(run).filter_map(|fault| match fault.rule.phase() {
        Phase::Format => Some(Feature::FormatChecks),
        Phase::Verification => Some(Feature::Verifier),
        _ => None,
    });
    let steps = case.case.steps.iter().filter_map(|step| match step {
        Step::Load(_) | Step::Link(_) | Step::Init(_) | Step::Call(_) => None,
        Step::Same(..) => Some(Feature::Reflection),
        Step::Define(_) | Step::Supply(_) | Step::Context(_) => Some(Feature::Loaders),
        Step::Renew(_) => Some(Feature::Unloading),
        Step::Threads(_) => Some(Feature::Threads),
    });
    let mut features: Features = checks.chain(steps).collect();
    if case.case.classes.iter().any(|it| it.late || it.loaders != [LoaderId::APP]) {
        features.insert(Feature::Loaders);
    }
    for file in case.bytes.iter().flat_map(|bytes| ClassFile::read(&bytes[..])) {
        let constants = (1..file.pool_count()).filter_map(|index| match file.tag(index)? {
            Tag::MethodHandle | Tag::MethodType | Tag::Dynamic | Tag::InvokeDynamic => {
                Some(Feature::Invokedynamic)
            }
            _ => of_member(file.member_ref(index)?),
        });
        let bodies = file.methods.iter().filter_map(|method| file.code(method));
        let instructions =
            bodies.flat_map(|body| Instructions::new(body.code).map_while(Result::ok));
        let code = instructions.filter_map(|instruction| match instruction.op {
            Op::Jsr | Op::JsrW | Op::Ret => Some(Feature::Subroutines),
            Op::Ldc | Op::LdcW => file.class_name(instruction.index).and(Some(Feature::Reflection)),
            _ => None,
        });
        constants.chain(code).for_each(|feature| features.insert(feature));
    }
    features
}

fn of_member(member: MemberRef<'_>) -> Option<Feature> {
    match member.name {
        b"<init>" => None,
        b"getClass" => Some(Feature::Reflection),
        _ => CLASSES.iter().find(|row| member.class.starts_with(row.0.as_bytes())).map(|row| row.1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Case;
    use crate::rules::Dialect;

    #[test]
    fn a_case_names_what_it_needs_and_no_more() {
        for (body, expected) in [
            ("new java/lang/Error, invokespecial java/lang/Error.<init>()V", &[][..]),
            ("ldc \"\", invokevirtual java/lang/String.length()I", &[Feature::Library]),
            ("ldc class A", &[Feature::Reflection]),
            ("pop", &[Feature::Verifier]),
            ("jsr end, end: nop", &[Feature::Subroutines]),
        ] {
            let method = format!("method static f()V stack 1 locals 0 {{ {body}, return }}");
            let case = format!("classcheck 1\nclass A version 49 {{ {method} }}\ncall A.f")
                .parse::<Case>();
            let case = case.unwrap();
            let case = case.assemble().unwrap();
            let run = crate::runtime::run(&case, Dialect::default());
            assert_eq!(Vec::from_iter(needs(&case, &run).iter()), expected, "{body}");
        }
    }
}
