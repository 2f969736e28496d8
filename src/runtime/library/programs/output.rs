//! Output streams and writers.

use std::cell::{Cell, RefCell};

use super::builders::{Buffer, extend};
use super::charsets::{Charset, bytes_of};
use super::format::format;
use super::prelude::*;
use crate::runtime::program::Stream;

/// The slot of a filter or a PrintWriter that holds what it writes to. For the standard streams
/// that is the number of the file descriptor.
const TARGET: usize = 0;
/// Whether a PrintWriter flushes each line.
const FLUSHES: usize = 1;

pub(super) fn declare(library: &mut Library) {
    library
        .add(INTERFACE, "java/io/Closeable : AutoCloseable")
        .abstracts("close()V")
        .omitting(Omitted::Nothing);
    library.add(INTERFACE, "java/io/Flushable").abstracts("flush()V").omitting(Omitted::Nothing);
    methods! { library.add(ABSTRACT, "java/io/OutputStream : Closeable Flushable").abstracts("write(I)V"), t, c;
        PUBLIC => {
            "<init>()V flush()V close()V" () => ();
            "write([B)V" (this: Value, bytes: Obj) => write_all(t, this, bytes)?;
            "write([BII)V" (this: Value, bytes: Vec<Value>, offset: Option<i32>, count: Option<i32>) =>
                for &byte in &bytes[t.span(offset, count, bytes.len(), RANGE)?] {
                    t.send("OutputStream.write(I", &[this, byte])?;
                };
        }
    }
    methods! { library.add(0, "java/io/ByteArrayOutputStream < OutputStream"), t, c;
        PUBLIC => {
            "<init>({,I})V" (this: Obj) => this.adopt(Payload::Buffer(RefCell::default()));
            "write(I)V" (b: Buffer, byte: u16) => extend(t, b, &[byte & 0xff])?;
            "write([BII)V writeBytes([B)V" (b: Buffer, bytes: Obj, offset: Option<i32>, count: Option<i32>) =>
                extend(
                    t,
                    b,
                    &Charset::Latin1.decode(&bytes_of(bytes)[t.span(offset, count, bytes.slots.len(), RANGE)?]),
                )?;
            "toByteArray()[B" (b: Buffer) => Array(b.borrow().iter().map(|&it| it as i8).collect::<Vec<_>>());
            "toString({,LString;,LCharset;})LString;" (b: Buffer, charset: Option<Obj>) =>
                Charset::of(c, charset)?.decode(&Charset::Latin1.encode(&b.borrow()));
            "size()I" (b: Buffer) => b.borrow().len();
            "reset()V" (b: Buffer) => b.borrow_mut().clear();
        }
    }
    library.add(0, "java/io/FilterOutputStream < OutputStream").field(
        PROTECTED,
        "out",
        "LOutputStream;",
    );
    methods! { library.add(0, "java/io/DataOutputStream < FilterOutputStream"), t, c;
        PUBLIC => {
            "<init>(LOutputStream;)V" (this: Obj, target: Value) => this.set(TARGET, target);
            "{write,writeByte}(I)V writeBoolean(Z)V" (this: Obj, value: i32) => emit(t, this, &[value as u8])?;
            "{writeShort,writeChar}(I)V" (this: Obj, value: u16) => emit(t, this, &value.to_be_bytes())?;
            "writeInt(I)V" (this: Obj, value: i32) => emit(t, this, &value.to_be_bytes())?;
            "writeLong(J)V writeDouble(D)V" (this: Obj, bits: i64) => emit(t, this, &bits.to_be_bytes())?;
            "writeUTF(LString;)V" (this: Obj, text: Text) => {
                let length = u16::try_from(text.len()).map_err(|_| c.unsupported("for so long a text"))?;
                emit(t, this, &[&length.to_be_bytes(), &*text].concat())?
            };
            "flush()V" (this: Obj) => forward(t, this, "Flushable.flush")?;
            "close()V" (this: Obj) => forward(t, this, "Closeable.close")?;
        }
    }
    methods! { library.add(0, "java/io/PrintStream < FilterOutputStream : Appendable"), t, c;
        PUBLIC => {
            "<init>(LOutputStream;{,Z})V" (this: Obj, target: Obj) => this.set(TARGET, target.into());
            "<init>(LOutputStream;Z{LString;,LCharset;})V" (this: Obj, target: Obj, _: bool, charset: Option<Obj>) =>
                match Charset::of(c, charset)? {
                    Charset::Utf8 => this.set(TARGET, target.into()),
                    _ => return Err(c.unsupported("for this charset")),
                };
            "write(I)V" (this: Obj, byte: i32) => emit(t, this, &[byte as u8])?;
            "write([BII)V writeBytes([B)V" (this: Obj, bytes: Obj, offset: Option<i32>, count: Option<i32>) =>
                emit(t, this, &bytes_of(bytes)[t.span(offset, count, bytes.slots.len(), RANGE)?])?;
            "flush()V" (this: Obj) => forward(t, this, "Flushable.flush")?;
            "close()V" (this: Obj) => { forward(t, this, "Closeable.close")?; this.set(TARGET, Value::NULL) };
        }
    }

    library
        .add(ABSTRACT, "java/io/Writer : Appendable Closeable Flushable")
        .abstracts("write({I,LString;,[C})V");
    methods! { library.add(0, "java/io/StringWriter < Writer"), t, c;
        PUBLIC => {
            "<init>({,I})V" (this: Obj) => this.adopt(Payload::Buffer(RefCell::default()));
            "write(I)V" (b: Buffer, unit: u16) => extend(t, b, &[unit])?;
            "write({LString;,[C})V append({C,LCharSequence;}){LStringWriter;,LWriter;,LAppendable;}"
            (this: Obj, value: Any) => {
                let text = t.shown(value)?;
                extend(t, this.buffer()?, &text)?;
                this
            };
            "toString()LString;" (b: Buffer) => b.borrow().clone();
            "flush()V close()V" () => ();
        }
    }
    methods! { library.add(0, "java/io/PrintWriter < Writer").slots("out flushes"), t, c;
        PUBLIC => {
            "<init>({LWriter;,LOutputStream;}{,Z})V" (this: Obj, target: Obj, flushes: Option<bool>) => {
                this.set(TARGET, target.into());
                this.set(FLUSHES, flushes.unwrap_or(false).into());
                this.adopt(Payload::Buffer(RefCell::default()))
            };
            "write(I)V" (this: Obj, unit: u16) => print(t, this, &[unit], false)?;
            "write({LString;,[C})V" (this: Obj, text: Chars) => print(t, this, &text.0, false)?;
            "flush()V" (this: Obj) => { drain(t, this)?; forward(t, this, "Flushable.flush")? };
            "close()V" (this: Obj) => {
                drain(t, this)?;
                forward(t, this, "Closeable.close")?;
                this.set(TARGET, Value::NULL)
            };
        }
    }
    for class in ["PrintStream", "PrintWriter"] {
        let signatures = |text: &str| text.replace('@', &format!("L{class};"));
        methods! { library.open(class), t, c;
            PUBLIC => {
                "println()V" (this: Obj) => print(t, this, &[b'\n'.into()], true)?;
                "{print,println}({Z,C,I,J,F,D,[C,LString;,LObject;})V" (this: Obj, value: Any) => {
                    let mut text = t.shown(value)?;
                    text.extend(c.is("println").then_some(u16::from(b'\n')));
                    print(t, this, &text, c.is("println"))?
                };
            }
        }
        let class = library.open(class);
        class.method(PUBLIC, &signatures("append({C,LCharSequence;}){@,LAppendable;}"), |t, c| {
            let text = t.shown(Any(
                c.get(1),
                if c.method.descriptor.starts_with(b"(C") { b"C" } else { b"" },
            ))?;
            print(t, c.object(0)?, &text, false).map(|()| c.get(0))
        });
        class.method(
            PUBLIC | VARARGS,
            &signatures("{printf,format}({,LLocale;}LString;[LObject;)@"),
            |t, c| {
                let last = c.arguments.len() - 1;
                let text = format(t, c.object(last - 1)?.units()?, c.get(last))?;
                print(t, c.object(0)?, &text, true).map(|()| c.get(0))
            },
        );
    }
    methods! { library.add(FINAL, "IO").since(25), t, c;
        PUBLIC | STATIC => {
            "println()V" () => { let out = t.static_value("System", 1)?; t.send("PrintStream.println(", &[out])? };
            "println(LObject;)V" (value: Value) => {
                let out = t.static_value("System", 1)?;
                t.send("PrintStream.println(LObject;", &[out, value])?
            };
            "print(LObject;)V" (value: Value) => {
                let out = t.static_value("System", 1)?;
                t.send("PrintStream.print(LObject;", &[out, value])?
            };
        }
    }
}

fn forward<'w>(t: &mut Thread<'_, 'w>, this: Obj<'w>, selector: &'static str) -> Exec<'w, ()> {
    this.slot(TARGET).object().map_or(Ok(()), |target| t.send(selector, &[target.into()]).map(drop))
}

fn write_all<'w>(t: &mut Thread<'_, 'w>, stream: Value<'w>, bytes: Obj<'w>) -> Exec<'w, ()> {
    let arguments = [stream, bytes.into(), 0.into(), (bytes.slots.len() as i32).into()];
    t.send("OutputStream.write([BII", &arguments).map(drop)
}

pub(super) fn byte_array<'w>(t: &Thread<'_, 'w>, bytes: &[u8]) -> Exec<'w, Obj<'w>> {
    let array = t.machine.allocate(t.linker.array_of(t.linker.primitive(b'B'))?, bytes.len())?;
    store_bytes(&array.slots, bytes);
    Ok(array)
}

pub(super) fn store_bytes(components: &[Cell<Value>], bytes: &[u8]) {
    components.iter().zip(bytes).for_each(|(slot, &byte)| slot.set(i32::from(byte as i8).into()));
}

/// Writes bytes to the target of a PrintStream or a PrintWriter, unless that has been closed.
fn emit<'w>(t: &mut Thread<'_, 'w>, this: Obj<'w>, bytes: &[u8]) -> Exec<'w, ()> {
    let stream = match this.slot(TARGET) {
        Value::Bits(1) => Stream::Out,
        Value::Bits(2) => Stream::Err,
        target @ Value::Object(_) => return write_all(t, target, byte_array(t, bytes)?),
        _ => return Ok(()),
    };
    // A system call takes as long as many instructions.
    t.machine.spend(200 + bytes.len())?;
    t.machine.process()?.console.write(stream, bytes).map_err(|error| match error.kind() {
        std::io::ErrorKind::BrokenPipe => Stop::Abandoned.into(),
        _ => Stop::because(format_args!("cannot write the program's output: {error}")).into(),
    })
}

/// A PrintWriter keeps what is meant for a stream until it is flushed.
fn print<'w>(t: &mut Thread<'_, 'w>, this: Obj<'w>, text: &[u16], ends_line: bool) -> Exec<'w, ()> {
    let Some(Payload::Buffer(buffer)) = this.payload.get() else {
        return emit(t, this, &Charset::Utf8.encode(text));
    };
    extend(t, buffer, text)?;
    let is_due = ends_line && this.slot(FLUSHES).get() || buffer.borrow().len() >= 8192;
    if is_due || t.is(this.slot(TARGET), "Writer") { drain(t, this) } else { Ok(()) }
}

fn drain<'w>(t: &mut Thread<'_, 'w>, this: Obj<'w>) -> Exec<'w, ()> {
    let (text, target) = (this.buffer()?.take(), this.slot(TARGET));
    match t.is(target, "Writer") {
        true => t
            .send("Writer.write(LString;", &[target, t.machine.string(text.into())?.into()])
            .map(drop),
        false => emit(t, this, &Charset::Utf8.encode(&text)),
    }
}
