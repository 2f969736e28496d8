//! `java.lang.ref`, and `System.gc`.

use super::prelude::*;
use super::threads::timeout;

pub(in crate::runtime) const WEAK_REFERENCE: &str = "java/lang/ref/WeakReference";
pub(in crate::runtime) const PHANTOM_REFERENCE: &str = "java/lang/ref/PhantomReference";
/// The slots of a Reference. It forgets its queue when it joins it.
pub(in crate::runtime) const REFERENT: usize = 0;
const QUEUE: usize = 1;

pub(super) fn declare(library: &mut Library) {
    methods! { library.add(ABSTRACT, "ref/Reference").slots("referent queue"), t, c;
        PUBLIC => {
            "get()LObject;" (this: Obj) => this.slot(REFERENT).object().filter(|_| !this.is_a(PHANTOM_REFERENCE));
            "refersTo(LObject;)Z" (this: Obj, other: Option<Obj>) => this.slot(REFERENT).object() == other;
            "clear()V" (this: Obj) => this.set(REFERENT, Value::NULL);
            "enqueue()Z" (this: Obj) => enqueue(t, this)?;
        }
        PUBLIC | STATIC => { "reachabilityFence(LObject;)V" () => (); }
    }
    // A soft reference is never cleared, since memory never runs short.
    for header in [
        "ref/WeakReference < Reference",
        "ref/SoftReference < Reference",
        "ref/PhantomReference < Reference",
    ] {
        methods! { library.add(0, header), t, c;
            PUBLIC => {
                "<init>(LObject;{,LReferenceQueue;})V" (this: Obj, referent: Value, queue: Value) => {
                    this.set(REFERENT, referent);
                    this.set(QUEUE, queue);
                    t.machine.process()?.references.borrow_mut().push(this)
                };
            }
        }
    }
    methods! { library.add(0, "ref/ReferenceQueue"), t, c;
        PUBLIC => {
            "<init>()V" (this: Obj) => this.adopt(Payload::Sequence(Box::default()));
            "poll()LReference;" (this: Obj) => this.sequence()?.borrow_mut().pop_back();
            "remove({,J})LReference;" (this: Obj, millis: Option<i64>) => {
                let queue = this.sequence()?;
                t.wait_until(timeout(t, millis)?, None, || !queue.borrow().is_empty())?;
                queue.borrow_mut().pop_back()
            };
        }
    }
}

fn enqueue<'w>(t: &Thread<'_, 'w>, reference: Obj<'w>) -> Exec<'w, bool> {
    reference.set(REFERENT, Value::NULL);
    let Some(queue) = reference.slot(QUEUE).object() else { return Ok(false) };
    reference.set(QUEUE, Value::NULL);
    queue.sequence()?.borrow_mut().push_back(reference.into());
    t.machine.signal()?;
    Ok(true)
}

/// `System.gc`, which also calls the finalizers that are due.
pub(super) fn collect<'w>(t: &mut Thread<'_, 'w>) -> Exec<'w, ()> {
    let garbage = t.machine.collect()?;
    for reference in garbage.cleared {
        enqueue(t, reference)?;
    }
    for object in garbage.finalizable {
        // What a finalizer throws is ignored (JLS 12.6).
        if let Err(abrupt) = t.send("Object.finalize", &[object.into()]) {
            t.machine.exception(abrupt)?;
        }
    }
    Ok(())
}
