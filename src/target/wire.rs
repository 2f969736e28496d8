//! What passes between the harness and the driver. Numbers are big-endian, a count takes four
//! bytes, and a string is a count of UTF-16 code units followed by them.
//!
//! A request is its length, the loaders from `app` on, and the steps. The driver answers with an
//! empty message when it is ready, and then with one message for each step that it takes.

use crate::case::{
    Assembled, Call, ClassId, Delegation, Event, Loader, LoaderId, Outcome, Quirk, Request, Step,
    StepTrace, Storage, Thrown, Value,
};
use crate::classfile::{Cursor, Text};
use crate::rules::{Dialect, Release};

/// Encodes a case, or says why no JVM can be given it.
pub(super) fn request(assembled: &Assembled<'_>) -> Result<Vec<u8>, String> {
    let case = assembled.case;
    let mut writer = Writer { bytes: vec![0; 4], assembled };
    writer.count(1 + case.loaders.len());
    writer.loader(LoaderId::APP, &Loader::new(LoaderId::PLATFORM))?;
    for (index, loader) in case.loaders.iter().enumerate() {
        writer.loader(LoaderId::user(index), loader)?;
    }
    writer.count(case.steps.len());
    case.steps.iter().try_for_each(|step| writer.step(step))?;
    let mut bytes = writer.bytes;
    let length = i32::try_from(bytes.len() - 4).map_err(|_| "the case is larger than 2 GiB")?;
    bytes[..4].copy_from_slice(&length.to_be_bytes());
    Ok(bytes)
}

struct Writer<'a> {
    bytes: Vec<u8>,
    assembled: &'a Assembled<'a>,
}

impl Writer<'_> {
    fn count(&mut self, count: usize) {
        self.bytes.extend((count as u32).to_be_bytes());
    }

    fn string(&mut self, text: &Text) {
        self.count(text.units().count());
        self.bytes.extend(text.units().flat_map(u16::to_be_bytes));
    }

    fn user_loader(&self, id: LoaderId) -> Result<LoaderId, String> {
        let known = self.assembled.case.loader(id).map(|_| id);
        known.ok_or_else(|| format!("{id} is not a user-defined loader of the case"))
    }

    fn loader(&mut self, id: LoaderId, loader: &Loader) -> Result<(), String> {
        if loader.parent >= id {
            return Err(format!("the parent of {id} does not come before it"));
        }
        self.bytes.extend([loader.parent.0, u8::from(loader.delegation == Delegation::ChildFirst)]);
        // The driver keeps the last of two rows for one name, and the first is the one that counts.
        self.count(loader.imports.len());
        for (package, exporter) in loader.imports.iter().rev() {
            self.string(package);
            self.bytes.push(self.user_loader(*exporter)?.0);
        }
        self.count(loader.quirks.len());
        loader.quirks.iter().rev().for_each(|(name, quirk)| self.quirk(name, quirk));
        self.class_files(id);
        self.bytes.push(match loader.storage {
            Storage::Memory => b'M',
            Storage::Directory => b'D',
            Storage::Jar => b'J',
        });
        Ok(())
    }

    fn quirk(&mut self, name: &Text, quirk: &Quirk) {
        let (tag, answer) = match quirk {
            Quirk::Null => (b'N', &Text::default()),
            Quirk::Throw => (b'T', &Text::default()),
            Quirk::ThrowOnce => (b'1', &Text::default()),
            Quirk::Answer(answer) => (b'A', answer),
            Quirk::DefineTwice => (b'2', &Text::default()),
        };
        self.string(name);
        self.bytes.push(tag);
        self.string(answer);
    }

    fn class_files(&mut self, id: LoaderId) {
        let files = self.assembled.case.classes.iter().zip(&self.assembled.bytes);
        let files = files.filter(|(entry, _)| entry.loaders.contains(&id) && askable(&entry.name));
        self.count(files.clone().count());
        for (entry, bytes) in files {
            self.string(&entry.name);
            self.bytes.push(entry.late.into());
            self.count(bytes.len());
            self.bytes.extend_from_slice(bytes);
        }
    }

    fn step(&mut self, step: &Step) -> Result<(), String> {
        let none = &Text::default();
        let class = |request| Operand::class(request, none);
        let loader = |loader| Operand { loader, name: none, method: none };
        match step {
            Step::Load(request) => self.operands(b'L', &[class(request)]),
            Step::Link(request) => self.operands(b'K', &[class(request)]),
            Step::Init(request) => self.operands(b'I', &[class(request)]),
            Step::Call(call) => self.operands(b'C', &[Operand::call(call)]),
            Step::Define(request) => self.operands(b'D', &[class(request)]),
            Step::Supply(request) => self.operands(b'S', &[class(request)]),
            Step::Same(first, second) => self.operands(b'=', &[class(first), class(second)]),
            Step::Context(id) => self.operands(b'X', &[loader(*id)]),
            Step::Renew(id) => self.operands(b'R', &[loader(self.user_loader(*id)?)]),
            Step::Threads(calls) => {
                self.operands(b'*', &calls.iter().map(Operand::call).collect::<Vec<_>>())
            }
        }
    }

    fn operands(&mut self, tag: u8, operands: &[Operand<'_>]) -> Result<(), String> {
        self.bytes.push(tag);
        self.count(operands.len());
        for &Operand { loader, name, method } in operands {
            if loader > LoaderId::APP {
                self.user_loader(loader)?;
            }
            if !askable(name) {
                return Err("a step names a class that has no binary name".into());
            }
            self.bytes.push(loader.0);
            self.string(name);
            self.string(method);
        }
        Ok(())
    }
}

/// Whether a name in internal form survives the trip to a Java string with dots, and back.
fn askable(name: &Text) -> bool {
    let plain = name.iter().all(|byte| (1..0x80).contains(byte));
    !name.contains(&b'.') && (plain || Text::from_units(name.units()) == *name)
}

struct Operand<'a> {
    loader: LoaderId,
    name: &'a Text,
    method: &'a Text,
}

impl<'a> Operand<'a> {
    fn class(request: &'a Request, method: &'a Text) -> Operand<'a> {
        Operand { loader: request.loader, name: &request.name, method }
    }

    fn call(call: &'a Call) -> Operand<'a> {
        Operand::class(&call.class, &call.method)
    }
}

/// Decodes the answer of the class `Identify`: the JVM's dialect and its name.
pub(super) fn identity(message: &[u8]) -> Option<Identity> {
    let mut reader = Reader(Cursor::new(message));
    let (version, name) = (reader.string()?.to_string(), reader.string()?.to_string());
    let home = reader.string()?.to_string_lossy().into();
    let dialect = Dialect { preview: reader.u1()? != 0, ..dialect(&version, &name)? };
    Some(Identity { dialect, name, home })
}

/// The dialect of a JVM with this `java.specification.version` and `java.vm.name`.
pub(super) fn dialect(version: &str, name: &str) -> Option<Dialect> {
    let release = Release(version.strip_prefix("1.").unwrap_or(version).parse().ok()?);
    let hotspot = name.starts_with("OpenJDK") || name.contains("HotSpot");
    Some(Dialect { hotspot, ..Dialect::specification(release) })
}

/// What a JVM says of itself.
#[derive(Default)]
pub(super) struct Identity {
    pub dialect: Dialect,
    pub name: String,
    pub home: std::path::PathBuf,
}

/// The driver's answer to one step.
pub(super) struct Answer {
    pub step: StepTrace,
    /// Whether there were more events than the driver keeps.
    pub flooded: bool,
}

/// Decodes the answer to a step, or gives `None` for nonsense.
pub(super) fn answer(message: &[u8]) -> Option<Answer> {
    let mut reader = Reader(Cursor::new(message));
    let (mut events, mut flooded) = (Vec::new(), false);
    loop {
        match reader.u1()? {
            b'!' => flooded = true,
            b'=' => break,
            tag => events.push((reader.u1()?, reader.event(tag)?)),
        }
    }
    let outcome = match reader.u1()? {
        b'*' => {
            let threads = (0..reader.0.u4().ok()?).map(|_| {
                let tag = reader.u1()?;
                reader.outcome(tag)
            });
            Outcome::Threads(threads.collect::<Option<_>>()?)
        }
        tag => reader.outcome(tag)?,
    };
    reader.0.rest().is_empty().then_some(Answer { step: StepTrace { events, outcome }, flooded })
}

struct Reader<'a>(Cursor<'a>);

impl Reader<'_> {
    fn u1(&mut self) -> Option<u8> {
        self.0.u1().ok()
    }

    fn u8(&mut self) -> Option<u64> {
        Some(u64::from(self.0.u4().ok()?) << 32 | u64::from(self.0.u4().ok()?))
    }

    fn string(&mut self) -> Option<Text> {
        let length = (self.0.u4().ok()? as usize).checked_mul(2)?;
        let units = self.0.take(length).ok()?.as_chunks().0;
        Some(Text::from_units(units.iter().copied().map(u16::from_be_bytes)))
    }

    fn class(&mut self) -> Option<ClassId> {
        Some(ClassId { name: self.string()?, loader: LoaderId(self.u1()?) })
    }

    fn thrown(&mut self) -> Option<Thrown> {
        let class = self.string()?;
        let cause = if self.u1()? == 0 { None } else { Some(self.string()?) };
        Some(Thrown { class, cause })
    }

    fn reference(&mut self) -> Option<Value> {
        Some(match self.u1()? {
            b'N' => Value::Null,
            b'S' => Value::String(self.string()?),
            b'C' => Value::Class(self.class()?),
            b'T' => Value::Thrown(self.thrown()?),
            b'O' => Value::Instance(self.class()?),
            _ => return None,
        })
    }

    fn event(&mut self, tag: u8) -> Option<Event> {
        Some(match tag {
            b'B' => match self.reference()? {
                Value::String(name) => Event::Begin(name, None),
                Value::Class(class) => Event::Begin(class.name, Some(class.loader)),
                _ => return None,
            },
            b'E' => Event::End,
            b'I' => Event::Log(Value::Int(self.u8()? as i32)),
            b'J' => Event::Log(Value::Long(self.u8()? as i64)),
            b'F' => Event::Log(Value::Float(self.u8()? as u32)),
            b'D' => Event::Log(Value::Double(self.u8()?)),
            b'L' => Event::Log(self.reference()?),
            _ => return None,
        })
    }

    fn outcome(&mut self, tag: u8) -> Option<Outcome> {
        Some(match tag {
            b'.' => Outcome::Done,
            b'C' => Outcome::Class(self.class()?),
            b'y' | b'n' => Outcome::Same(tag == b'y'),
            b'u' | b'k' => Outcome::Unloaded(tag == b'u'),
            b'T' => Outcome::Threw(self.thrown()?),
            b'#' => Outcome::Deadlocked,
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_answer_is_nonsense_and_not_a_panic() {
        let whole = b"I\x01\0\0\0\0\0\0\0\x07=*\0\0\0\x02.#";
        let step = answer(whole).unwrap().step;
        assert_eq!(step.events, [(1, Event::Log(Value::Int(7)))]);
        assert_eq!(step.outcome, Outcome::Threads(vec![Outcome::Done, Outcome::Deadlocked]));
        assert!((0..whole.len()).all(|length| answer(&whole[..length]).is_none()));
        assert!(answer(b"=T\xff\xff\xff\xff").is_none());
    }
}
