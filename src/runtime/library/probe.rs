//! The probe, through which code adds to the trace.

use super::boxes::{double_bits, float_bits};
use super::reflect::{CLASS_LOADER, THREAD, binary_name};
use super::{Body, Call, Library, Omitted};
use crate::case::probe::{self, Probe};
use crate::case::{self, ClassId, Event};
use crate::classfile::flags::{FINAL, PUBLIC, STATIC};
use crate::rules::Rule;
use crate::runtime::class::Class;
use crate::runtime::exec::{Exec, Thread};
use crate::runtime::failure::{Stop, broken};
use crate::runtime::object::{Object, Payload, Value};

pub(super) fn declare(library: &mut Library) {
    let class = library.class(FINAL, probe::CLASS, &["Object"]);
    let class = Probe::ALL.iter().fold(class, |class, &probe| {
        let (name, descriptor) = probe.signature();
        class.method(PUBLIC | STATIC, &[name, descriptor].concat(), body(probe))
    });
    class.omitting(Omitted::Unknown);
}

fn body(probe: Probe) -> Body {
    match probe {
        Probe::Begin => |thread, call| thread.emit(Event::Begin(call.text(0)?, None)),
        Probe::BeginClass => |thread, call| {
            let ClassId { name, loader } = class_id(call.class(0)?);
            thread.emit(Event::Begin(name, Some(loader)))
        },
        Probe::End => |thread, _| thread.emit(Event::End),
        Probe::Int => |thread, call| log(thread, case::Value::Int(call.get(0))),
        Probe::Long => |thread, call| log(thread, case::Value::Long(call.get(0))),
        Probe::Float => |thread, call| log(thread, case::Value::Float(float_bits(call.get(0)))),
        Probe::Double => |thread, call| log(thread, case::Value::Double(double_bits(call.get(0)))),
        Probe::Object => {
            |thread, call| log(thread, call.reference(0).map_or(Ok(case::Value::Null), describe)?)
        }
        Probe::Put => |thread, call| {
            let slot = slot(thread, call, 1)?;
            thread.write(&thread.machine.kept[slot], call.get(0), true);
            Ok(Value::Unset)
        },
        Probe::Get => |thread, call| {
            let slot = slot(thread, call, 0)?;
            Ok(thread.read(&thread.machine.kept[slot]))
        },
        Probe::Pause => |thread, _| thread.pause(),
    }
}

fn log<'w>(thread: &mut Thread<'_, 'w>, value: case::Value) -> Exec<'w> {
    thread.referee.note_in_passing(Rule::EXEC_RESULT);
    thread.emit(Event::Log(value))
}

/// The slot that an argument names, once it is this thread's turn to use it.
fn slot<'w>(thread: &mut Thread<'_, 'w>, call: &Call<'_, 'w>, argument: usize) -> Exec<'w, usize> {
    let number: i32 = call.get(argument);
    if number as usize >= probe::SLOTS {
        broken!(EXEC_ARRAY_INDEX, "the probe has no slot {number}");
    }
    thread.contend(true)?;
    Ok(number as usize)
}

/// A primitive type goes by its keyword.
fn class_id(class: &Class) -> ClassId {
    match class.is_primitive() {
        true => ClassId { name: binary_name(class), ..class.id() },
        false => class.id(),
    }
}

fn describe(object: &Object) -> Result<case::Value, Stop> {
    Ok(match object.payload.get() {
        Some(Payload::String(_)) => case::Value::String(object.text()?),
        Some(Payload::Class(class)) if object.is_a(super::CLASS) => {
            case::Value::Class(class_id(class))
        }
        _ if object.is_a("java/lang/Throwable") => case::Value::Thrown(object.thrown()),
        _ if object.is_a(CLASS_LOADER) || object.is_a(THREAD) => {
            return Err(Stop::unsupported("recording a loader or a thread"));
        }
        _ => case::Value::Instance(object.class.id()),
    })
}
