//! Input streams, and the reading of lines.

use super::charsets::{Charset, bytes_of};
use super::output::{byte_array, store_bytes};
use super::prelude::*;
use super::system::copy;

/// The slots of a ByteArrayInputStream.
const BYTES: usize = 0;
const POSITION: usize = 1;
const END: usize = 2;

const READ: &str = "InputStream.read([BII";

pub(super) fn declare(library: &mut Library) {
    methods! { library.add(ABSTRACT, "java/io/InputStream : Closeable").abstracts("read()I"), t, c;
        PUBLIC => {
            "<init>()V close()V" () => ();
            "available()I" () => 0;
            "read([B)I" (this: Value, array: Obj) =>
                t.send(READ, &[this, array.into(), 0.into(), (array.slots.len() as i32).into()])?;
            "read([BII)I" (this: Value, array: Obj, offset: Option<i32>, count: Option<i32>) => {
                let slots = &array.slots[t.span(offset, count, array.slots.len(), RANGE)?];
                let mut read = 0;
                while read < slots.len() && let Some(byte) = next_byte(t, this)? {
                    slots[read].set(i32::from(byte as i8).into());
                    read += 1;
                }
                if read == 0 && !slots.is_empty() { -1 } else { read as i32 }
            };
            "readAllBytes()[B readNBytes(I)[B" (this: Value, most: Option<i32>) => {
                let bytes = read_up_to(t, this, most.map_or(usize::MAX, |it| it.max(0) as usize))?;
                byte_array(t, &bytes)?
            };
            "readNBytes([BII)I" (this: Value, array: Obj, offset: Option<i32>, count: Option<i32>) =>
                fill(t, this, array, offset, count)?.0;
            "skip(J)J" (this: Value, count: i64) => read_up_to(t, this, count.max(0) as usize)?.len() as i64;
            "transferTo(LOutputStream;)J" (this: Value, to: Obj) => {
                let bytes = read_up_to(t, this, usize::MAX)?;
                t.send(
                    "OutputStream.write([BII",
                    &[to.into(), byte_array(t, &bytes)?.into(), 0.into(), (bytes.len() as i32).into()],
                )?;
                bytes.len() as i64
            };
        }
    }
    methods! { library.add(0, "java/io/ByteArrayInputStream < InputStream").slots("buf pos count"), t, c;
        PUBLIC => {
            "<init>([B{,II})V" (this: Obj, bytes: Obj, offset: Option<i32>, count: Option<i32>) => {
                let (start, length) = (offset.unwrap_or(0), bytes.slots.len() as i32);
                this.set(BYTES, bytes.into());
                this.set(POSITION, start.into());
                this.set(END, count.map_or(length, |it| start.wrapping_add(it).min(length)).into())
            };
            "available()I" (this: Obj) => available(this);
            "read()I" (this: Obj) => match available(this) {
                0 => -1,
                _ => non_null(this.slot(BYTES))?.slot(advance(this, 1) as usize).get::<i32>() & 0xff,
            };
            "read([BII)I" (this: Obj, array: Obj, offset: i32, count: i32) => {
                t.span(Some(offset), Some(count), array.slots.len(), RANGE)?;
                let (left, count) = (available(this), count.min(available(this)));
                copy(t, (non_null(this.slot(BYTES))?, advance(this, count)), (array, offset), count)?;
                if left == 0 { -1 } else { count }
            };
        }
    }
    library.add(INTERNAL, "Resource < ByteArrayInputStream");
    methods! { library.add(INTERNAL, "StandardInput < InputStream"), t, c;
        PUBLIC => {
            "read()I" () => standard_input(t, 1)?.first().map_or(-1, |&it| i32::from(it));
            "read([BII)I" (_: Obj, array: Obj, offset: Option<i32>, count: Option<i32>) => {
                let slots = &array.slots[t.span(offset, count, array.slots.len(), RANGE)?];
                let bytes = standard_input(t, slots.len())?;
                store_bytes(slots, &bytes);
                if bytes.is_empty() && !slots.is_empty() { -1 } else { bytes.len() as i32 }
            };
        }
    }
    library.open("StandardInput").bodiless(PUBLIC, &["available()I"]);
    methods! { library.add(0, "java/io/FilterInputStream < InputStream").field(PROTECTED, "in", "LInputStream;"), t, c;
        PROTECTED => { "<init>(LInputStream;)V" (this: Obj, source: Value) => this.set(0, source); }
        PUBLIC => {
            "read()I" (this: Obj) => t.send("InputStream.read(", &[this.slot(0)])?;
            "read([BII)I" (this: Obj) => t.send(READ, &[&[this.slot(0)], &c.arguments[1..]].concat())?;
            "available()I" (this: Obj) => t.send("InputStream.available", &[this.slot(0)])?;
            "close()V" (this: Obj) => t.send("Closeable.close", &[this.slot(0)])?;
        }
    }
    methods! { library.add(0, "java/io/BufferedInputStream < FilterInputStream"), t, c;
        PUBLIC => { "<init>(LInputStream;{,I})V" (this: Obj, source: Value) => this.set(0, source); }
    }
    methods! { library.add(0, "java/io/DataInputStream < FilterInputStream"), t, c;
        PUBLIC => {
            "<init>(LInputStream;)V" (this: Obj, source: Value) => this.set(0, source);
            "readFully([B{,II})V" (this: Value, array: Obj, offset: Option<i32>, count: Option<i32>) => {
                let (_, is_full) = fill(t, this, array, offset, count)?;
                t.require(is_full, "EOFException")?
            };
            "readByte()B readUnsignedByte()I" (this: Value) => number(t, this, 1)?.narrowed(c.result());
            "readShort()S readUnsignedShort()I readChar()C" (this: Value) => number(t, this, 2)?.narrowed(c.result());
            "readInt()I" (this: Value) => number(t, this, 4)?.get::<i32>();
            "readLong()J" (this: Value) => number(t, this, 8)?;
            "readUTF()LString;" (this: Value) => {
                let length = number(t, this, 2)?.get::<i32>() as usize;
                Text::from(exactly(t, this, length)?)
            };
            "skipBytes(I)I" (this: Value, count: i32) => read_up_to(t, this, count.max(0) as usize)?.len();
        }
    }

    methods! { library.add(ABSTRACT, "java/io/Reader : Closeable").slots("source charset"), t, c;
        PUBLIC => { "close()V" (this: Obj) => t.send("Closeable.close", &[this.slot(0)])?; }
    }
    methods! { library.add(0, "java/io/InputStreamReader < Reader"), t, c;
        PUBLIC => {
            "<init>(LInputStream;{,LString;,LCharset;})V" (this: Obj, source: Obj, charset: Value) => {
                this.set(0, source.into());
                this.set(1, charset)
            };
        }
    }
    methods! { library.add(0, "java/io/BufferedReader < Reader").slots("afterReturn"), t, c;
        PUBLIC => {
            "<init>(LReader;{,I})V" (this: Obj, reader: Obj) =>
                (0..2).for_each(|slot| this.set(slot, reader.slot(slot)));
            "readLine()LString;" (this: Obj) => {
                let charset = Charset::of(c, this.slot(1).object())?;
                read_line(t, this)?.map(|line| charset.decode(&line))
            };
        }
    }
}

fn available(stream: Obj) -> i32 {
    stream.slot(END).get::<i32>().saturating_sub(stream.slot(POSITION).get()).max(0)
}

/// Moves a ByteArrayInputStream on, and gives where it was.
fn advance(stream: Obj, count: i32) -> i32 {
    let position: i32 = stream.slot(POSITION).get();
    stream.set(POSITION, position.wrapping_add(count).into());
    position
}

fn standard_input<'w>(t: &Thread<'_, 'w>, most: usize) -> Exec<'w, Vec<u8>> {
    let mut bytes = vec![0; most];
    let count = t.machine.process()?.console.read(&mut bytes);
    bytes.truncate(
        count
            .map_err(|error| Stop::because(format_args!("cannot read standard input: {error}")))?,
    );
    Ok(bytes)
}

fn next_byte<'w>(t: &mut Thread<'_, 'w>, stream: Value<'w>) -> Exec<'w, Option<u8>> {
    Ok(u8::try_from(t.send("InputStream.read(", &[stream])?.get::<i32>()).ok())
}

fn read_up_to<'w>(t: &mut Thread<'_, 'w>, stream: Value<'w>, most: usize) -> Exec<'w, Vec<u8>> {
    let (mut bytes, chunk) = (Vec::new(), byte_array(t, &vec![0; most.min(1024)])?);
    while bytes.len() < most {
        let wanted = chunk.slots.len().min(most - bytes.len()) as i32;
        let count: i32 = t.send(READ, &[stream, chunk.into(), 0.into(), wanted.into()])?.get();
        let Ok(count) = usize::try_from(count) else { break };
        t.afford(count)?;
        bytes.extend(bytes_of(chunk).into_iter().take(count));
    }
    Ok(bytes)
}

/// Reads into a part of an array, and tells how much, and whether that has filled it.
fn fill<'w>(
    t: &mut Thread<'_, 'w>,
    stream: Value<'w>,
    array: Obj<'w>,
    offset: Option<i32>,
    count: Option<i32>,
) -> Exec<'w, (usize, bool)> {
    let slots = &array.slots[t.span(offset, count, array.slots.len(), RANGE)?];
    let bytes = read_up_to(t, stream, slots.len())?;
    store_bytes(slots, &bytes);
    Ok((bytes.len(), bytes.len() == slots.len()))
}

fn exactly<'w>(t: &mut Thread<'_, 'w>, stream: Value<'w>, count: usize) -> Exec<'w, Vec<u8>> {
    let bytes = read_up_to(t, stream, count)?;
    t.require(bytes.len() == count, "EOFException").map(|()| bytes)
}

/// An unsigned big-endian number.
fn number<'w>(t: &mut Thread<'_, 'w>, stream: Value<'w>, size: usize) -> Exec<'w> {
    Ok(exactly(t, stream, size)?.into_iter().fold(0, |sum, byte| sum << 8 | i64::from(byte)).into())
}

fn read_line<'w>(t: &mut Thread<'_, 'w>, reader: Obj<'w>) -> Exec<'w, Option<Vec<u8>>> {
    let mut line = Vec::new();
    while let Some(byte) = next_byte(t, reader.slot(0))? {
        let follows_return = reader.slot(2).get();
        reader.set(2, (byte == b'\r').into());
        match byte {
            b'\n' if follows_return => {}
            b'\n' | b'\r' => return Ok(Some(line)),
            _ => line.push(byte),
        }
    }
    Ok(Some(line).filter(|it| !it.is_empty()))
}
