//! The constraints on a class as a whole (JVMS 4.1), and on the attributes that describe it.

use foldhash::{HashSet, HashSetExt};

use super::Format;
use super::flags::with_implied;
use super::names::Form;
use crate::classfile::layout::Location;
use crate::classfile::{Cursor, Escaped, Tag, flags};
use crate::rules::{Deviation, ErrorClass, Rule};
use crate::verify::fault::{fail, require};
use crate::verify::{Fault, Members};

const OBJECT: &[u8] = b"java/lang/Object";

impl<'a> Format<'a> {
    /// The flags and the name.
    pub(super) fn declaration(&self) -> Result<(), Fault> {
        if self.is_module() {
            return Ok(());
        }
        require!(
            self.file.flags & flags::MODULE == 0
                || self.deviates(Deviation::OLD_MODULE_FLAG_IGNORED),
            MODULE_SHAPE,
            "a module declaration needs version 53"
        );
        self.class_flags(self.file.flags)?;
        self.class_or_interface(self.file.this_class, Rule::CLASS_THIS).map(drop)
    }

    fn class_or_interface(&self, index: u16, rule: Rule) -> Result<&'a [u8], Fault> {
        self.kind(index, &[Tag::Class], rule)?;
        match self.file.class_name(index).unwrap_or_default() {
            name @ [b'[', ..] => {
                Err(Fault::new(rule, format_args!("{} is an array type", Escaped(name))))
            }
            name => Ok(name),
        }
    }

    pub(super) fn superclass(&self) -> Result<(), Fault> {
        let file = self.file;
        if file.super_class != 0 || file.name() != Some(OBJECT) {
            self.class_or_interface(file.super_class, Rule::CLASS_SUPER)?;
        }
        Ok(())
    }

    /// The position and fault of the first entry of `interfaces` that names no interface.
    pub(super) fn bad_interface(&self) -> Option<(usize, Fault)> {
        self.file.interfaces.iter().enumerate().find_map(|(position, &index)| {
            Some((position, self.class_or_interface(index, Rule::CLASS_INTERFACES).err()?))
        })
    }

    /// Everything that HotSpot checks after it has loaded the superinterfaces.
    pub(super) fn body(&mut self, fields: &Members, methods: &Members) -> Result<(), Fault> {
        let file = self.file;
        if file.interfaces.len() > 1 {
            let mut names: Vec<_> =
                file.interfaces.iter().filter_map(|&i| file.class_name(i)).collect();
            names.sort_unstable();
            if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
                fail!(CLASS_DUPLICATE_INTERFACE, "{} is listed twice", Escaped(pair[0]));
            }
        }
        self.fields(fields)?;
        self.methods(methods)?;
        self.attributes(file.attributes(), Location::Class, |_, _, _| Ok(()))?;
        self.bootstrap_references()?;
        let superclass = file.class_name(file.super_class).unwrap_or_default();
        require!(
            !self.in_interface() || superclass == OBJECT,
            CLASS_INTERFACE_SUPER,
            "the interface extends {}",
            Escaped(superclass)
        );
        Ok(())
    }

    /// 4.7.6
    pub(super) fn inner_classes(&self, mut info: Cursor) -> Result<(), Fault> {
        let rows = info.rows()?;
        let mut described = HashSet::with_capacity(rows.len());
        let mut seen = HashSet::with_capacity(rows.len());
        for row @ [inner, outer, name, flags] in rows {
            let shown = Escaped(self.file.class_name(inner).unwrap_or_default());
            require!(inner != outer, INNER_CLASSES_SELF, "{shown} is its own outer class");
            if outer != 0 {
                self.class_or_interface(outer, Rule::INNER_CLASSES_ARRAY)?;
            }
            require!(
                self.major < 51
                    || name != 0
                    || outer == 0
                    || self.deviates(Deviation::NAMELESS_MEMBER_ACCEPTED),
                INNER_CLASSES_NAMELESS,
                "{shown} has an outer class but no name"
            );
            self.inner_flags(flags)
                .map_err(|fault| fault.within(format_args!("inner class {shown}")))?;
            let identical = !seen.insert(row) && self.major >= 49;
            require!(
                described.insert(inner)
                    || (!identical && self.deviates(Deviation::INNER_CLASS_TWICE_ACCEPTED)),
                INNER_CLASSES_DUPLICATE,
                "{shown} has two entries"
            );
        }
        Ok(())
    }

    fn inner_flags(&self, flags: u16) -> Result<(), Fault> {
        let illegal = |fault: Fault| Fault::new(Rule::INNER_CLASSES_FLAGS, &fault.message);
        // Neither the bit of ACC_SUPER nor that of ACC_MODULE is assigned in table 4.7.6-A.
        if flags & flags::MODULE != 0
            && self.major >= 53
            && self.deviates(Deviation::INNER_MODULE_FLAG)
        {
            let fault = Fault::new(Rule::INNER_CLASSES_FLAGS, "HotSpot takes it for a module");
            return Err(fault.with_error(ErrorClass::NoClassDefFoundError));
        }
        let flags = with_implied(flags, self.major, self.arbiter);
        self.class_flags(flags & !flags::SUPER).map_err(illegal)?;
        match self.class_flags(flags) {
            Err(fault) if self.deviates(Deviation::INNER_SUPER_FLAG) => Err(illegal(fault)),
            _ => Ok(()),
        }
    }

    /// 4.7.30
    pub(super) fn record(&mut self, mut info: Cursor<'a>) -> Result<(), Fault> {
        for _ in 0..info.u2()? {
            let name = self.spelled(info.u2()?, Form::Field, Rule::RECORD_COMPONENT_NAME)?;
            self.spelled(info.u2()?, Form::FieldDescriptor, Rule::RECORD_COMPONENT_DESCRIPTOR)?;
            self.attributes(info.attributes()?, Location::Component, |_, _, _| Ok(()))
                .map_err(|fault| fault.within(format_args!("component {}", Escaped(name))))?;
        }
        Ok(())
    }
}
