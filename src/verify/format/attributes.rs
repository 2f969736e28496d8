//! Attributes tables: which attributes count, how often each may appear, and their layout
//! (JVMS 4.7, 4.8).

use super::Format;
use crate::classfile::layout::{Kind, Layout, Location, Shape};
use crate::classfile::{Attribute, Cursor, ReadError, Tag, flags};
use crate::rules::{Deviation, Rule};
use crate::verify::Fault;
use crate::verify::fault::require;

/// A set of predefined attributes.
#[derive(Clone, Copy, Default)]
struct Kinds(u32);

impl Kinds {
    fn contains(self, kind: Kind) -> bool {
        self.0 & 1 << kind as u32 != 0
    }

    fn insert(&mut self, kind: Kind) {
        self.0 |= 1 << kind as u32;
    }
}

fn is_module_attribute(kind: Kind) -> bool {
    matches!(kind, Kind::Module | Kind::ModulePackages | Kind::ModuleMainClass)
}

fn is_type_annotations(kind: Kind) -> bool {
    matches!(kind, Kind::RuntimeVisibleTypeAnnotations | Kind::RuntimeInvisibleTypeAnnotations)
}

/// Running out of bytes inside an attribute means that its length is wrong.
#[cold]
pub(super) fn too_short(_: ReadError) -> Fault {
    Fault::new(Rule::ATTRIBUTE_LENGTH, "the attribute ends before its contents do")
}

pub(super) fn require_end(rest: Cursor) -> Result<(), Fault> {
    let surplus = rest.rest().len();
    require!(
        surplus == 0,
        ATTRIBUTE_LENGTH,
        "the attribute has {surplus} byte(s) after its contents"
    );
    Ok(())
}

impl<'a> Format<'a> {
    /// Checks a table. `each` adds the checks that need to know the table's owner; it is given
    /// every recognized attribute whose layout is sound.
    pub(super) fn attributes(
        &mut self,
        table: impl Iterator<Item = Attribute<'a>>,
        location: Location,
        mut each: impl FnMut(&mut Self, Kind, Cursor<'a>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut seen = Kinds::default();
        for Attribute { name, info } in table {
            self.kind(name, &[Tag::Utf8], Rule::ATTRIBUTE_NAME)?;
            let look_up = || self.file.utf8(name).and_then(Layout::named).map(|it| it.kind);
            let kind = *self.known[usize::from(name)].attribute.get_or_insert_with(look_up);
            let Some(layout) = kind.map(Kind::layout) else { continue };
            let info = Cursor::new(info);
            let checked = if layout.recognized(location, self.major) {
                self.attribute(layout, location, info, &mut seen)
                    .and_then(|()| each(self, layout.kind, info))
            } else if self.read_early(layout, location) {
                let checked = self.attribute(layout, location, info, &mut seen);
                if checked.is_err() && self.deviates(Deviation::ATTRIBUTES_READ_EARLY) {
                    checked
                } else {
                    Ok(())
                }
            } else {
                Ok(())
            };
            checked.map_err(|fault| match layout.kind {
                Kind::Code => fault,
                _ => fault.within(layout.name),
            })?;
        }
        require!(
            !(seen.contains(Kind::NestHost) && seen.contains(Kind::NestMembers)),
            NEST_HOST_AND_MEMBERS,
            "the class has both NestHost and NestMembers"
        );
        require!(
            !seen.contains(Kind::PermittedSubclasses) || self.file.flags & flags::FINAL == 0,
            SEALED_FINAL,
            "the class is final, and has a PermittedSubclasses attribute"
        );
        Ok(())
    }

    /// Whether HotSpot reads the attribute in a version older than the one that defines it.
    fn read_early(&self, layout: &Layout, location: Location) -> bool {
        layout.locations.contains(&location)
            && match layout.kind {
                Kind::MethodParameters | Kind::SourceDebugExtension => true,
                kind => is_type_annotations(kind) && self.major >= 49,
            }
    }

    fn attribute(
        &mut self,
        layout: &Layout,
        location: Location,
        info: Cursor<'a>,
        seen: &mut Kinds,
    ) -> Result<(), Fault> {
        let kind = layout.kind;
        require!(
            layout.repeatable || !seen.contains(kind) || self.allows_repeat(layout, location),
            ATTRIBUTE_DUPLICATE,
            "the table has a second {} attribute",
            layout.name
        );
        seen.insert(kind);
        // The contents of the exempt attributes are left to the verifier or the class libraries.
        // Code and the tables inside it are read by their own checks.
        if !layout.length_checked || kind == Kind::Code || location == Location::Code {
            return Ok(());
        }
        let in_class = is_module_attribute(kind) && !self.is_module();
        let follow = !in_class && !matches!(kind, Kind::MethodParameters | Kind::ConstantValue);
        let mut rest = info;
        if let Err(fault) =
            self.items(layout.shape, &mut rest, follow).and_then(|()| require_end(rest))
        {
            let old_inner_classes = kind == Kind::InnerClasses
                && self.major < 49
                && fault.rule == Rule::ATTRIBUTE_LENGTH;
            if old_inner_classes && self.deviates(Deviation::OLD_INNER_CLASSES_LENGTH) {
                let unbounded = self.file.onward(info);
                self.items(layout.shape, &mut { unbounded }, true)?;
                return self.inner_classes(unbounded);
            }
            if !(in_class && self.deviates(Deviation::MODULE_ATTRIBUTES_IGNORED)) {
                return Err(fault);
            }
        }
        match kind {
            Kind::InnerClasses => self.inner_classes(info),
            Kind::Record => self.record(info),
            _ => Ok(()),
        }
    }

    #[cold]
    fn allows_repeat(&self, layout: &Layout, location: Location) -> bool {
        match layout.kind {
            kind if is_module_attribute(kind) => {
                !self.is_module() && self.deviates(Deviation::MODULE_ATTRIBUTES_IGNORED)
            }
            kind if is_type_annotations(kind) => {
                location == Location::Code && self.deviates(Deviation::CODE_ANNOTATIONS_REPEAT)
            }
            Kind::StackMapTable => false,
            Kind::Signature | Kind::SourceDebugExtension => {
                self.deviates(Deviation::METADATA_REPEATS)
            }
            _ => !layout.length_checked && self.deviates(Deviation::METADATA_REPEATS),
        }
    }

    /// Reads past the items of a layout. With `follow`, each index must name the right constant.
    fn items(&self, shapes: &[Shape], bytes: &mut Cursor, follow: bool) -> Result<(), Fault> {
        for shape in shapes {
            let mut skip = |length| bytes.take(length).map(drop).map_err(too_short);
            match *shape {
                Shape::U1 => skip(1)?,
                Shape::U2 | Shape::Pc => skip(2)?,
                Shape::Span => skip(4)?,
                Shape::Index(kinds) | Shape::Optional(kinds) => {
                    let index = bytes.u2().map_err(too_short)?;
                    if follow && (index != 0 || matches!(shape, Shape::Index(_))) {
                        self.kind(index, kinds, Rule::ATTRIBUTE_INDEX)?;
                    }
                }
                Shape::List1(row) | Shape::List2(row) => {
                    let count = match shape {
                        Shape::List1(_) => bytes.u1().map(u16::from),
                        _ => bytes.u2(),
                    };
                    (0..count.map_err(too_short)?)
                        .try_for_each(|_| self.items(row, bytes, follow))?;
                }
                Shape::Attributes => bytes.attributes().map(drop).map_err(too_short)?,
                Shape::Rest | Shape::Union(_) | Shape::Code | Shape::Frames => {
                    *bytes = Cursor::default()
                }
            }
        }
        Ok(())
    }
}
