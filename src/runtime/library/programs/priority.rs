//! PriorityQueue.

use super::lists::{Seq, frozen};
use super::prelude::*;

pub(super) fn declare(library: &mut Library) {
    library.add(ABSTRACT, "java/util/AbstractQueue < AbstractCollection : Queue");
    let class = library
        .add(0, "java/util/PriorityQueue < AbstractQueue : Serializable")
        .slots("changes comparator");
    methods! { class, t, c;
        PUBLIC => {
            "<init>({,I,LComparator;,ILComparator;})V" (this: Obj) => {
                this.set(COMPARATOR, c.arguments[1..].last().and_then(|it| it.object()).into());
                this.adopt(Payload::Sequence(Box::default()))
            };
            "size()I" (s: Seq) => s.size(t)?;
            "clear()V" (this: Obj) => this.sequence()?.borrow_mut().clear();
            "iterator()LIterator;" (this: Obj) => {
                let values = t.elements(this)?;
                t.send("Iterable.iterator", &[frozen(t, values)?.into()])?
            };
            "peek()LObject;" (this: Obj) => this.sequence()?.borrow().front().copied();
            "{add,offer}(LObject;)Z" (s: Seq, value: Obj) => {
                let mut at = s.size(t)?;
                s.insert(t, at, value.into())?;
                while at > 0 && precedes(t, s, at, (at - 1) / 2)? {
                    s.swap(t, at, (at - 1) / 2)?;
                    at = (at - 1) / 2;
                }
                true
            };
            "poll()LObject;" (s: Seq) => match s.size(t)? - 1 {
                ..0 => Value::NULL,
                last => { s.swap(t, 0, last)?; let first = s.remove(t, last)?; sink(t, s, last)?; first }
            };
        }
    }
    library.open("PriorityQueue").bodiless(
        PUBLIC,
        &["remove(LObject;)Z {removeAll,retainAll}(LCollection;)Z removeIf(LPredicate;)Z"],
    );
}

const COMPARATOR: usize = 1;

fn precedes<'w>(t: &mut Thread<'_, 'w>, heap: Seq<'w>, one: i32, other: i32) -> Exec<'w, bool> {
    let (one, other) = (heap.get(t, one)?, heap.get(t, other)?);
    Ok(t.compare(heap.0.slot(COMPARATOR), one, other)? < 0)
}

/// Moves the top of a binary heap down to its place.
fn sink<'w>(t: &mut Thread<'_, 'w>, heap: Seq<'w>, size: i32) -> Exec<'w, ()> {
    let mut at = 0;
    while 2 * at + 1 < size {
        let left = 2 * at + 1;
        let child = left + i32::from(left + 1 < size && precedes(t, heap, left + 1, left)?);
        if !precedes(t, heap, child, at)? {
            break;
        }
        heap.swap(t, at, child)?;
        at = child;
    }
    Ok(())
}
