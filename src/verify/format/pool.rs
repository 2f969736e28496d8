//! The constraints on the constant pool (JVMS 4.4).

use super::Format;
use super::names::Form;
use crate::classfile::{Block, Constant, Escaped, Tag, Units};
use crate::rules::{Deviation, Rule};
use crate::verify::Fault;
use crate::verify::fault::{fail, require};

/// Each kind comes after those that it may refer to.
const CHECKING_ORDER: [Tag; 17] = {
    use Tag::*;
    [
        Utf8,
        NameAndType,
        Integer,
        Float,
        Long,
        Double,
        Class,
        String,
        Fieldref,
        Methodref,
        InterfaceMethodref,
        MethodHandle,
        MethodType,
        Dynamic,
        InvokeDynamic,
        Module,
        Package,
    ]
};

impl Format<'_> {
    pub(super) fn pool(&mut self) -> Result<(), Fault> {
        let room = usize::from(self.file.pool_count()).next_multiple_of(Block::SIZE);
        let mut tags = Vec::with_capacity(room);
        tags.extend(self.file.tags());
        let present = tags.iter().fold(0u32, |present, &tag| present | 1 << (tag % 32));
        tags.resize(room, 0);
        for tag in CHECKING_ORDER.into_iter().filter(|&tag| present & 1 << tag as u8 != 0) {
            // The commonest kinds get a copy of the loop in which the tag is a constant.
            match tag {
                Tag::Utf8 => self.entries(Tag::Utf8, &tags),
                Tag::NameAndType => self.entries(Tag::NameAndType, &tags),
                Tag::Class => self.entries(Tag::Class, &tags),
                Tag::Methodref => self.entries(Tag::Methodref, &tags),
                _ => self.entries(tag, &tags),
            }?;
        }
        Ok(())
    }

    /// Checks the constants of one kind. `tags` has that of each index.
    #[inline(always)]
    fn entries(&mut self, tag: Tag, tags: &[u8]) -> Result<(), Fault> {
        for (number, block) in tags.as_chunks::<{ Block::SIZE }>().0.iter().enumerate() {
            let mut found = Block::new(block, Block::SIZE).among(&[tag as u8]);
            while found != 0 {
                let index = (number * Block::SIZE) as u16 + found.trailing_zeros() as u16;
                found &= found - 1;
                self.entry(tag, index)
                    .map_err(|it| it.within(format_args!("constant #{index}")))?;
            }
        }
        Ok(())
    }

    /// Requires `index` to name a constant of one of the kinds, on pain of breaking `rule`.
    #[inline]
    pub(super) fn kind(&self, index: u16, kinds: &[Tag], rule: Rule) -> Result<(), Fault> {
        match self.file.tag(index) {
            Some(tag) if kinds.contains(&tag) => Ok(()),
            found => Err(Fault::wrong_constant(rule, index, found, kinds)),
        }
    }

    #[inline(always)]
    fn entry(&mut self, tag: Tag, index: u16) -> Result<(), Fault> {
        let Some(constant) = self.file.constant_of(tag, index) else { return Ok(()) };
        let since = tag.since();
        require!(self.major >= since, POOL_TAG_VERSION, "{tag:?} needs version {since}");
        let refers = |index, tag| self.kind(index, &[tag], Rule::POOL_INDEX);
        match constant {
            Constant::Utf8(bytes) => self.utf8(bytes),
            Constant::Named(Tag::Module | Tag::Package, _) if !self.is_module() => {
                fail!(POOL_MODULE_TAG, "{tag:?} belongs in a module declaration")
            }
            Constant::Named(_, text) => {
                refers(text, Tag::Utf8)?;
                match tag {
                    Tag::Class => self.spelled(text, Form::Class, Rule::POOL_CLASS_NAME).map(drop),
                    Tag::MethodType => self.method_descriptor(text),
                    _ => Ok(()),
                }
            }
            Constant::NameAndType(name, descriptor) => {
                refers(name, Tag::Utf8)?;
                refers(descriptor, Tag::Utf8)?;
                self.name_and_type(index, name, descriptor)
            }
            Constant::Member(_, class, member) => {
                refers(class, Tag::Class)?;
                self.reference(tag, member)
            }
            Constant::Dynamic(_, _, member) => {
                self.has_dynamic = true;
                self.reference(tag, member)
            }
            Constant::MethodHandle(kind, member) => self.method_handle(kind, member),
            Constant::Integer(_) | Constant::Float(_) | Constant::Long(_) | Constant::Double(_) => {
                Ok(())
            }
        }
    }

    /// 4.4.7
    #[inline(always)]
    fn utf8(&self, bytes: &[u8]) -> Result<(), Fault> {
        let Some(at) = self.file.position(bytes, Block::unusual) else { return Ok(()) };
        self.units(&bytes[at..])
    }

    #[inline(never)]
    fn units(&self, bytes: &[u8]) -> Result<(), Fault> {
        for unit in Units(bytes) {
            match unit {
                Err(byte) => {
                    fail!(POOL_UTF8, "byte {byte:#04x} is not modified UTF-8 where it stands")
                }
                Ok(unit) => require!(
                    !unit.overlong
                        || (self.major <= 47 && self.deviates(Deviation::OLD_OVERLONG_UTF8)),
                    POOL_UTF8_OVERLONG,
                    "U+{:04X} takes {} bytes",
                    unit.value,
                    unit.length
                ),
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn method_descriptor(&mut self, index: u16) -> Result<(), Fault> {
        self.spelled(index, Form::MethodDescriptor, Rule::POOL_DESCRIPTOR)?;
        let slots = self.parameter_slots(index);
        require!(
            slots <= 255 || self.deviates(Deviation::POOL_SLOTS_UNCHECKED),
            POOL_PARAMETER_SLOTS,
            "the descriptor has {slots} parameter slots"
        );
        Ok(())
    }

    /// 4.4.6
    #[inline(always)]
    fn name_and_type(&mut self, index: u16, name: u16, descriptor: u16) -> Result<(), Fault> {
        let text = self.file.utf8(descriptor).unwrap_or_default();
        let is_method = text.starts_with(b"(");
        let (typed, form) = match is_method {
            true => (self.method_descriptor(descriptor), Form::Method),
            false => {
                let typed = self.spelled(descriptor, Form::FieldDescriptor, Rule::POOL_DESCRIPTOR);
                (typed.map(drop), Form::Field)
            }
        };
        let typed = match (typed, self.file.utf8(name)) {
            (Ok(()), Some(name @ [b'<', ..])) if is_method => self.special_descriptor(name, text),
            (typed, _) => typed,
        };
        let always_checked = typed.is_err() && self.major >= 51;
        match typed.and_then(|()| self.spelled(name, form, Rule::POOL_MEMBER_NAME)) {
            Err(_) if !always_checked && self.ignores_name_and_type(index) => Ok(()),
            Ok(b"<clinit>") if is_method && !self.deviates(Deviation::CLINIT_NAME_AND_TYPE) => {
                fail!(POOL_SPECIAL_NAME, "it names the method <clinit>")
            }
            checked => checked.map(drop),
        }
    }

    /// What HotSpot asks of every NameAndType with a special name, used or not.
    fn special_descriptor(&self, name: &[u8], descriptor: &[u8]) -> Result<(), Fault> {
        let wrong = match name {
            b"<clinit>" if self.major >= 51 && self.arbiter.release().0 > 8 => descriptor != b"()V",
            b"<init>" | b"<clinit>" => !descriptor.ends_with(b")V"),
            _ => false,
        };
        require!(
            !(wrong && self.deviates(Deviation::SPECIAL_NAME_AND_TYPE_CHECKED)),
            POOL_INIT_DESCRIPTOR,
            "{} cannot have the descriptor {}",
            Escaped(name),
            Escaped(descriptor)
        );
        Ok(())
    }

    #[cold]
    fn ignores_name_and_type(&self, index: u16) -> bool {
        let uses = |user| match self.file.constant(user) {
            Some(Constant::Member(.., used) | Constant::Dynamic(.., used)) => used == index,
            _ => false,
        };
        self.arbiter.dialect.has(Deviation::UNUSED_NAME_AND_TYPE_UNCHECKED)
            && !(1..self.file.pool_count()).any(uses)
            && self.deviates(Deviation::UNUSED_NAME_AND_TYPE_UNCHECKED)
    }

    /// 4.4.2 and 4.4.10
    #[inline(always)]
    fn reference(&self, tag: Tag, member: u16) -> Result<(), Fault> {
        self.kind(member, &[Tag::NameAndType], Rule::POOL_INDEX)?;
        let (name, descriptor) = self.file.name_and_type(member).unwrap_or_default();
        let is_method = descriptor.starts_with(b"(");
        let shown = Escaped(descriptor);
        require!(
            is_method != matches!(tag, Tag::Fieldref | Tag::Dynamic),
            POOL_DESCRIPTOR_KIND,
            "a {tag:?} cannot have the descriptor {shown}"
        );
        if tag == Tag::Methodref {
            require!(name != b"<clinit>", POOL_SPECIAL_NAME, "it names the method <clinit>");
            let void = name != b"<init>" || descriptor.ends_with(b")V");
            require!(void, POOL_INIT_DESCRIPTOR, "<init> cannot have the descriptor {shown}");
        }
        Ok(())
    }

    /// 4.4.8
    fn method_handle(&self, kind: u8, member: u16) -> Result<(), Fault> {
        let kinds: &[Tag] = match kind {
            1..=4 => &[Tag::Fieldref],
            6 | 7 if self.major >= 52 => &[Tag::Methodref, Tag::InterfaceMethodref],
            5..=8 => &[Tag::Methodref],
            9 => &[Tag::InterfaceMethodref],
            _ => fail!(POOL_HANDLE_KIND, "{kind} is not a kind of method handle"),
        };
        self.kind(member, kinds, Rule::POOL_HANDLE_TARGET)?;
        let name = self.file.member_ref(member).map(|member| member.name).unwrap_or_default();
        let legal = match (kind, name) {
            (1..=4, _) => true,
            (8, _) => name == b"<init>",
            (9, b"<init>") | (_, b"<clinit>") => self.deviates(Deviation::HANDLE_NAME_UNCHECKED),
            _ => name != b"<init>",
        };
        require!(legal, POOL_HANDLE_NAME, "a handle of kind {kind} cannot name {}", Escaped(name));
        Ok(())
    }

    /// 4.4.10 and 4.7.23, which can be checked only once the attributes have been.
    pub(super) fn bootstrap_references(&self) -> Result<(), Fault> {
        if !self.has_dynamic {
            return Ok(());
        }
        let file = self.file;
        let count =
            file.find(file.attributes(), "BootstrapMethods").and_then(|mut info| info.u2().ok());
        let dynamic =
            |&index: &u16| matches!(file.tag(index), Some(Tag::Dynamic | Tag::InvokeDynamic));
        for index in (1..file.pool_count()).filter(dynamic) {
            let Some(count) = count else {
                fail!(
                    POOL_BOOTSTRAP_MISSING,
                    "constant #{index} needs a BootstrapMethods attribute"
                );
            };
            if let Some(Constant::Dynamic(_, method, _)) = file.constant(index) {
                require!(
                    method < count,
                    POOL_BOOTSTRAP_INDEX,
                    "constant #{index} names bootstrap method {method}, and the class has {count}"
                );
            }
        }
        Ok(())
    }
}
