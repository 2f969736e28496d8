//! Valid attributes of every kind for every location, and ones that a JVM must ignore (JVMS 4.7).

use std::sync::Arc;

use super::sample;
use crate::classfile::layout::{Kind, LAYOUTS, Location, Shape};
use crate::classfile::model::{Attribute, Class, Const, Item, Member};
use crate::classfile::{Tag, Text, descriptor, flags};
use crate::generate::Choices;
use crate::generate::code::{END, START, any_number, any_string};
use crate::generate::plan::{Era, Flavor, Swarm, VOID};

/// The tags of an `element_value` (4.7.16.1). The last two nest.
const VALUE_TAGS: &[u8] = b"IBCSZJFDsce@[";

/// Classes that attributes name, and that nothing needs to load.
const BYSTANDERS: [&str; 3] = ["x/Outer$One", "x/Outer$Two", "x/Outer$Three"];

pub fn is_named(attribute: &Attribute, kind: Kind) -> bool {
    attribute.name.text().is_some_and(|name| name == kind.layout().name)
}

fn utf8(text: &'static str) -> Item {
    Item::Const(Const::Utf8(Text::literal(text)))
}

fn class(name: &'static str) -> Item {
    Item::Const(Const::Class(Text::literal(name)))
}

/// Adds attributes to one structure.
pub struct Dresser<'d, 'c> {
    choices: &'d mut Choices<'c>,
    swarm: Swarm,
    era: Era,
    /// The descriptor of the member that is being dressed.
    pub descriptor: Text,
    /// Whether a list may be empty.
    pub allows_empty: bool,
}

impl<'d, 'c> Dresser<'d, 'c> {
    pub fn new(choices: &'d mut Choices<'c>, swarm: Swarm, era: Era) -> Self {
        Dresser { choices, swarm, era, descriptor: Text::literal("I"), allows_empty: true }
    }

    pub fn field(&mut self, field: &mut Member) {
        self.descriptor = field.descriptor.text().cloned().unwrap_or_default();
        if self.choices.chance(1, 2) {
            field.attributes.extend(self.make(Kind::ConstantValue, Location::Field));
        }
        self.dress(&mut field.attributes, Location::Field, &[]);
    }

    pub fn method(&mut self, method: &mut Member) {
        self.descriptor = method.descriptor.text().cloned().unwrap_or_default();
        if let Some(code) = method.code_mut() {
            let variables = [Kind::LocalVariableTable, Kind::LocalVariableTypeTable];
            let barred = if code.max_locals == 0 { &variables[..] } else { &[] };
            self.dress(&mut code.attributes, Location::Code, barred);
            // Left out, it would come last, and only if there are frames.
            if self.era.newest >= 50 && self.swarm.sometimes(Flavor::Attributes, 4, self.choices) {
                let frames = Attribute::new(Text::literal("StackMapTable"), vec![Item::Frames]);
                self.choices.insert(&mut code.attributes, frames);
            }
        }
        self.dress(&mut method.attributes, Location::Method, &[]);
    }

    pub fn class(&mut self, class: &mut Class, is_leaf: bool) {
        let nest = *self.choices.pick(&[Kind::NestHost, Kind::NestMembers]);
        let can_seal = is_leaf && class.flags & flags::FINAL == 0;
        let barred = [nest, if can_seal { nest } else { Kind::PermittedSubclasses }];
        self.dress(&mut class.attributes, Location::Class, &barred);
    }

    /// Adds any attributes but those of the `barred` kinds.
    pub fn dress(&mut self, table: &mut Vec<Attribute>, location: Location, barred: &[Kind]) {
        let odds = if location == Location::Class { 3 } else { 1 };
        while self.swarm.has(Flavor::Attributes) && table.len() < 8 {
            let mark = self.choices.mark();
            if !self.choices.chance(odds, 4) {
                break;
            }
            if self.choices.chance(1, 5) {
                self.add_ignored(table, location);
            } else {
                let oldest = self.era.oldest;
                let known = LAYOUTS.iter().filter(|layout| layout.recognized(location, oldest));
                let kind = self.choices.choose(known).map(|layout| layout.kind);
                if let Some(kind) = kind.filter(|kind| !barred.contains(kind)) {
                    self.add(table, kind, location);
                }
            }
            self.choices.close(mark);
        }
    }

    fn add(&mut self, table: &mut Vec<Attribute>, kind: Kind, location: Location) {
        // A second table of variables would describe the same ones again.
        let may_repeat = matches!(kind, Kind::Synthetic | Kind::Deprecated | Kind::LineNumberTable);
        if !may_repeat && table.iter().any(|attribute| is_named(attribute, kind)) {
            return;
        }
        if kind == Kind::LocalVariableTypeTable {
            self.add(table, Kind::LocalVariableTable, location);
        }
        if let Some(attribute) = self.make(kind, location) {
            self.choices.insert(table, attribute);
        }
    }

    /// Adds junk under a name that means nothing in this place or version.
    fn add_ignored(&mut self, table: &mut Vec<Attribute>, location: Location) {
        let is_ignored = |kind: Kind| {
            let layout = kind.layout();
            // HotSpot reads some attributes in versions that do not have them.
            let is_read_early = layout.locations.contains(&location)
                && (layout.name.ends_with("TypeAnnotations")
                    || matches!(kind, Kind::MethodParameters | Kind::SourceDebugExtension));
            !layout.recognized(location, self.era.newest)
                && (!is_read_early || self.swarm.has(Flavor::Disputed))
        };
        let layout = self.choices.pick(LAYOUTS);
        let name = match self.choices.chance(2, 3) && is_ignored(layout.kind) {
            true => layout.name,
            false => self.choices.pick(&["x.Unknown", "", "code", "Code ", "StackMap"]),
        };
        let junk = vec![0xff; *self.choices.pick(&[0, 1, 2, 7])];
        self.choices.insert(table, Attribute::new(Text::literal(name), vec![Item::Bytes(junk)]));
    }

    /// A list of up to three rows.
    fn rows(&mut self, mut row: impl FnMut(&mut Self, usize) -> Vec<Item>) -> Item {
        let count = [1, 2, 3, 0][self.choices.weighted(&[4, 2, 1, self.allows_empty.into()])];
        Item::List2((0..count).map(|at| row(self, at)).collect())
    }

    /// An attribute, unless its kind belongs to code, to a module, or to fields of other types.
    pub fn make(&mut self, kind: Kind, location: Location) -> Option<Attribute> {
        let items = match kind {
            Kind::Code | Kind::StackMapTable | Kind::BootstrapMethods | Kind::Module => {
                return None;
            }
            Kind::ConstantValue => vec![Item::Const(match &self.descriptor[..] {
                &[letter] => any_number(self.choices, letter),
                b"Ljava/lang/String;" => Const::String(any_string(self.choices)),
                _ => return None,
            })],
            Kind::Exceptions => {
                vec![
                    self.rows(|_, at| {
                        vec![class(["java/lang/Exception", "java/lang/Error"][at % 2])]
                    }),
                ]
            }
            Kind::InnerClasses => vec![self.rows(Self::inner_class)],
            Kind::EnclosingMethod => {
                let method = Const::NameAndType(Arc::new((Text::literal("method"), VOID)));
                let method = if self.choices.chance(1, 2) { Const::NONE } else { method };
                vec![class("x/Outer"), Item::Const(method)]
            }
            Kind::Synthetic | Kind::Deprecated => Vec::new(),
            Kind::Signature => vec![match location {
                // Only the class library reads it (4.7.9.1).
                _ if self.swarm.sometimes(Flavor::OddNames, 4, self.choices) => {
                    utf8(["<", "", "La", "(TT"][self.choices.index(4)])
                }
                Location::Class => utf8("<T:Ljava/lang/Object;>Ljava/lang/Object;"),
                Location::Method => Item::Const(Const::utf8(&self.descriptor)),
                _ => utf8("TT;"),
            }],
            Kind::SourceFile => vec![utf8("Source.java")],
            Kind::SourceDebugExtension => vec![Item::Bytes(any_string(self.choices).to_vec())],
            Kind::LineNumberTable => {
                vec![self.rows(|_, at| vec![Item::Pc(START.into()), Item::U2([1, 0, 0xffff][at])])]
            }
            Kind::LocalVariableTable | Kind::LocalVariableTypeTable => {
                let span = Item::Span(START.into(), END.into());
                let ty = utf8(if kind == Kind::LocalVariableTable { "[I" } else { "TT;" });
                vec![Item::List2(vec![vec![span, utf8("first"), ty, Item::U2(0)]])]
            }
            Kind::MethodParameters => {
                let row = |_| {
                    let name = self.choices.pick(&[utf8("p"), Item::Const(Const::NONE)]).clone();
                    vec![name, Item::U2(self.choices.bits(0x9010))]
                };
                vec![Item::List1(
                    descriptor::parameters(&self.descriptor.clone()).map(row).collect(),
                )]
            }
            Kind::ModulePackages => vec![Item::List2(Vec::new())],
            Kind::ModuleMainClass | Kind::NestHost => vec![class("x/Outer")],
            Kind::NestMembers | Kind::PermittedSubclasses => {
                vec![self.rows(|_, at| vec![class(BYSTANDERS[at])])]
            }
            Kind::Record => vec![self.rows(|dresser, at| {
                let mut attributes = Vec::new();
                dresser.dress(&mut attributes, Location::Component, &[]);
                vec![utf8(["x", "y", "z"][at]), utf8("I"), Item::Attributes(attributes)]
            })],
            _ => {
                let mut items = Vec::new();
                self.annotations(kind.layout().shape, location, 0, &mut items);
                items
            }
        };
        Some(Attribute::new(Text::literal(kind.layout().name), items))
    }

    fn inner_class(&mut self, at: usize) -> Vec<Item> {
        use flags::{ABSTRACT, ANNOTATION, ENUM, FINAL, INTERFACE};
        let sort =
            [0, FINAL | ENUM, ABSTRACT, INTERFACE | ABSTRACT, INTERFACE | ABSTRACT | ANNOTATION];
        let flags = self.choices.pick(&sort) | self.choices.bits(0x19cf);
        let none = || Item::Const(Const::NONE);
        let (outer, name) = match self.choices.index(3) {
            0 => (class("x/Outer"), utf8("Inner")),
            1 => (none(), utf8("Local")),
            _ => (none(), none()),
        };
        vec![class(BYSTANDERS[at]), outer, name, Item::U2(flags)]
    }

    /// Fills in the layout of an annotation attribute (4.7.16 to 4.7.22).
    fn annotations(
        &mut self,
        shapes: &[Shape],
        location: Location,
        depth: u32,
        out: &mut Vec<Item>,
    ) {
        for (at, shape) in shapes.iter().enumerate() {
            let rows = |dresser: &mut Self, shapes| {
                let count = if depth < 4 { dresser.choices.range(0..=2) } else { 0 };
                let row = |_| {
                    let mut row = Vec::new();
                    dresser.annotations(shapes, location, depth + 1, &mut row);
                    row
                };
                (0..count).map(row).collect()
            };
            match *shape {
                Shape::U1 => out.push(Item::U1(0)),
                Shape::U2 => out.push(Item::U2(0)),
                Shape::Pc => out.push(Item::Pc(START.into())),
                Shape::Span => out.push(Item::Span(START.into(), END.into())),
                Shape::List1(shapes) => out.push(Item::List1(rows(self, shapes))),
                Shape::List2(shapes) => out.push(Item::List2(rows(self, shapes))),
                Shape::Index(&[Tag::Utf8]) => out.push(match shapes.get(at + 1) {
                    Some(Shape::Union(_)) => utf8("value"),
                    _ => utf8("Lx/Note;"),
                }),
                Shape::Index(tags) => out.extend(sample(tags[0]).map(Item::Const)),
                Shape::Union(select) => {
                    // Only an element value has the tag `s`; the other union is a `target_info`.
                    let tags = if select(b's').is_some() { VALUE_TAGS } else { targets(location) };
                    let tag = *self.choices.pick(tags);
                    out.push(Item::U1(tag));
                    self.annotations(select(tag).unwrap_or_default(), location, depth + 1, out);
                }
                _ => {}
            }
        }
    }
}

/// The kinds of target that a type annotation may have in a location (table 4.7.20-C).
fn targets(location: Location) -> &'static [u8] {
    match location {
        Location::Class => &[0x00, 0x10, 0x11],
        Location::Field | Location::Component => &[0x13],
        Location::Method => &[0x01, 0x12, 0x14, 0x15, 0x16, 0x17],
        Location::Code => &[0x40, 0x41, 0x42, 0x43, 0x44, 0x45, 0x46, 0x47, 0x48, 0x49, 0x4a, 0x4b],
    }
}
