//! The constraints on the constant pool (JVMS 4.4).

use super::Format;
use super::names::Form;
use crate::classfile::{ClassFile, Constant, Escaped, Tag, Units, descriptor};
use crate::rules::{Deviation, Rule};
use crate::verify::Fault;
use crate::verify::fault::{fail, require};

/// The indexes of the pool, kind by kind, so that each entry comes after those it may refer to.
fn in_checking_order(file: &ClassFile) -> Vec<u16> {
    let group = |index| match file.tag(index) {
        Some(Tag::NameAndType) => Tag::Utf8 as usize + 1,
        tag => tag.map_or(0, |tag| tag as usize),
    };
    // A counting sort.
    let mut next = [0; Tag::Package as usize + 2];
    (0..file.pool_count()).for_each(|index| next[group(index) + 1] += 1);
    (1..next.len()).for_each(|at| next[at] += next[at - 1]);
    let mut order = vec![0; file.pool_count().into()];
    for index in 0..file.pool_count() {
        let place = &mut next[group(index)];
        order[*place] = index;
        *place += 1;
    }
    order
}

impl Format<'_> {
    pub(super) fn pool(&mut self) -> Result<(), Fault> {
        in_checking_order(self.file).into_iter().try_for_each(|index| {
            self.entry(index).map_err(|fault| fault.within(format_args!("constant #{index}")))
        })
    }

    /// Requires `index` to name a constant of one of the kinds, on pain of breaking `rule`.
    #[inline]
    pub(super) fn kind(&self, index: u16, kinds: &[Tag], rule: Rule) -> Result<(), Fault> {
        match self.file.tag(index) {
            Some(tag) if kinds.contains(&tag) => Ok(()),
            found => Err(Fault::wrong_constant(rule, index, found, kinds)),
        }
    }

    #[inline]
    fn entry(&mut self, index: u16) -> Result<(), Fault> {
        let (Some(tag), Some(constant)) = (self.file.tag(index), self.file.constant(index)) else {
            return Ok(());
        };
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
    #[inline]
    fn utf8(&self, bytes: &[u8]) -> Result<(), Fault> {
        // The top bit is set by a zero byte or one that is not ASCII.
        if bytes.iter().fold(0, |seen, &byte| seen | byte | byte.wrapping_sub(1)) < 0x80 {
            return Ok(());
        }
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

    fn method_descriptor(&mut self, index: u16) -> Result<(), Fault> {
        let descriptor = self.spelled(index, Form::MethodDescriptor, Rule::POOL_DESCRIPTOR)?;
        // A parameter takes at most two slots for each byte of its descriptor.
        let slots =
            if descriptor.len() < 128 { 0 } else { descriptor::parameter_slots(descriptor) };
        require!(
            slots <= 255 || self.deviates(Deviation::POOL_SLOTS_UNCHECKED),
            POOL_PARAMETER_SLOTS,
            "the descriptor has {slots} parameter slots"
        );
        Ok(())
    }

    /// 4.4.6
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
        let typed = typed.and_then(|()| match is_method {
            true => self.special_descriptor(self.file.utf8(name).unwrap_or_default(), text),
            false => Ok(()),
        });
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
        let uses = |user| matches!(self.file.constant(user), Some(Constant::Member(.., used) | Constant::Dynamic(.., used)) if used == index);
        self.arbiter.dialect.has(Deviation::UNUSED_NAME_AND_TYPE_UNCHECKED)
            && !(1..self.file.pool_count()).any(uses)
            && self.deviates(Deviation::UNUSED_NAME_AND_TYPE_UNCHECKED)
    }

    /// 4.4.2 and 4.4.10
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
