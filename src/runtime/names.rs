//! Names and descriptors, as Java spells them.

use crate::classfile::{Text, descriptor};

/// A primitive type and its box, whose first field holds the value.
pub(super) struct Boxed {
    pub descriptor: &'static str,
    pub keyword: &'static str,
    pub class: &'static str,
}

/// The numbers come first.
pub(super) const BOXES: [Boxed; 8] = [
    Boxed { descriptor: "I", keyword: "int", class: "java/lang/Integer" },
    Boxed { descriptor: "J", keyword: "long", class: "java/lang/Long" },
    Boxed { descriptor: "F", keyword: "float", class: "java/lang/Float" },
    Boxed { descriptor: "D", keyword: "double", class: "java/lang/Double" },
    Boxed { descriptor: "S", keyword: "short", class: "java/lang/Short" },
    Boxed { descriptor: "B", keyword: "byte", class: "java/lang/Byte" },
    Boxed { descriptor: "C", keyword: "char", class: "java/lang/Character" },
    Boxed { descriptor: "Z", keyword: "boolean", class: "java/lang/Boolean" },
];
/// The keyword for the descriptor of a primitive type, or for `V`.
pub(super) fn keyword(descriptor: &[u8]) -> &'static str {
    BOXES.iter().find(|it| it.descriptor.as_bytes() == descriptor).map_or("void", |it| it.keyword)
}

pub(super) fn replace(name: &[u8], from: u8, to: u8) -> Text {
    name.iter().map(|&byte| if byte == from { to } else { byte }).collect::<Vec<_>>().into()
}

/// The binary name that has this internal form (4.2.1).
pub(super) fn dotted(name: &[u8]) -> Text {
    replace(name, b'/', b'.')
}

/// A field descriptor as Java source spells it, with binary names.
pub(super) fn type_name(descriptor: &[u8]) -> String {
    let dimensions = descriptor::dimensions(descriptor);
    let element = match descriptor::mentioned(descriptor) {
        Some(name) => dotted(name).to_string_lossy(),
        None => keyword(&descriptor[dimensions..]).into(),
    };
    element + &"[]".repeat(dimensions)
}

/// The parameter types of a method descriptor, in parentheses.
pub(super) fn signature(descriptor: &[u8], separator: &str) -> String {
    let parameters: Vec<_> = descriptor::parameters(descriptor).map(type_name).collect();
    format!("({})", parameters.join(separator))
}

pub(super) fn lossy(name: &[u8]) -> String {
    Text::from(name).to_string_lossy()
}

/// The classes and interfaces that a field or method descriptor mentions, in order.
pub(super) fn mentioned_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let parameters = text.starts_with(b"(").then(|| descriptor::parameters(text));
    let last = parameters.clone().map_or(text, descriptor::Parameters::result);
    parameters.into_iter().flatten().chain([last]).filter_map(descriptor::mentioned)
}
