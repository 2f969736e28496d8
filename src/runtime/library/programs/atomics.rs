//! Atomic variables, latches and locks. No other thread runs during a body, unless it waits.

use super::prelude::*;
use super::threads::nanoseconds;

pub(super) fn declare(library: &mut Library) {
    for (header, of) in [
        ("java/util/concurrent/atomic/AtomicInteger < Number", "I"),
        ("java/util/concurrent/atomic/AtomicLong < Number", "J"),
        ("java/util/concurrent/atomic/AtomicBoolean : Serializable", "Z"),
        ("java/util/concurrent/atomic/AtomicReference : Serializable", "LObject;"),
    ] {
        let class = library.add(0, header).field(PRIVATE, "value", of);
        let updates = match of {
            "I" => Some(["LIntUnaryOperator;", "LIntBinaryOperator;"]),
            "J" => Some(["LLongUnaryOperator;", "LLongBinaryOperator;"]),
            "Z" => None,
            _ => Some(["LUnaryOperator;", "LBinaryOperator;"]),
        };
        let signatures = |text: &str| text.replace('#', of);
        class.method(
            PUBLIC,
            &signatures("<init>({,#})V set(#)V lazySet(#)V getAndSet(#)#"),
            |_, c| exchange(c, c.get(1)),
        );
        class.method(PUBLIC, &signatures("get()#"), |_, c| Ok(held(c)?.0));
        class.method(PUBLIC, "toString()LString;", |t, c| t.shown(held(c)?)?.returned(t, c));
        class.method(PUBLIC, &signatures("compareAndSet(##)Z"), |_, c| {
            let (value, expected) = (held(c)?.0, c.get::<Value>(1));
            let is_expected =
                value.object() == expected.object() && value.get::<i64>() == expected.get::<i64>();
            exchange(c, if is_expected { c.get(c.arguments.len() / 2 + 1) } else { value })
                .map(|_| is_expected.into())
        });
        if let Some([unary, binary]) = updates {
            class.method(PUBLIC, &format!("{{updateAndGet,getAndUpdate}}({unary}){of}"), update);
            let accumulators = format!("{{accumulateAndGet,getAndAccumulate}}({of}{binary}){of}");
            class.method(PUBLIC, &accumulators, update);
        }
        if "IJ".contains(of) {
            class.method(PUBLIC, &signatures("{incrementAndGet,getAndIncrement}()#"), |_, c| {
                add(c, 1)
            });
            class.method(PUBLIC, &signatures("{decrementAndGet,getAndDecrement}()#"), |_, c| {
                add(c, -1)
            });
            class.method(PUBLIC, &signatures("{addAndGet,getAndAdd}(#)#"), |_, c| add(c, c.get(1)));
            class.method(PUBLIC, "intValue()I longValue()J", |_, c| {
                Ok(super::math::whole(c, held(c)?.whole()))
            });
            class.method(PUBLIC, "doubleValue()D", |_, c| Ok(held(c)?.real().into()));
        }
    }

    let class = library
        .add(0, "java/util/concurrent/CountDownLatch")
        .slots("count")
        .bodiless(PUBLIC, &["toString()LString;"]);
    methods! { class, t, c;
        PUBLIC => {
            "<init>(I)V" (this: Obj, count: i32) => match count {
                0.. => this.set(0, count.into()),
                _ => return Err(t.error(ILLEGAL, "count < 0")),
            };
            "getCount()J" (this: Obj) => this.slot(0);
            "countDown()V" (this: Obj) => {
                this.set(0, (this.slot(0).get::<i32>() - 1).max(0).into());
                t.machine.signal()?
            };
            "await()V await(JLTimeUnit;)Z" (this: Obj, amount: Option<i64>, unit: Option<Obj>) =>
                t.wait_until(unit.zip(amount).map(|(unit, it)| nanoseconds(unit, it).max(0) as u64), None, || {
                    !this.slot(0).get::<bool>()
                })?;
        }
    }

    library
        .add(INTERFACE, "java/util/concurrent/locks/Lock")
        .abstracts("lock()V unlock()V tryLock()Z");
    let class = library
        .add(0, "java/util/concurrent/locks/ReentrantLock : Lock Serializable")
        .slots("owner count");
    methods! { class.bodiless(PUBLIC, &["toString()LString;"]), t, c;
        PUBLIC => {
            "<init>({,Z})V" () => ();
            "tryLock()Z" (this: Obj) => try_lock(t, this)?;
            "lock()V" (this: Obj) => while !try_lock(t, this)? { t.park(None)? };
            "unlock()V" (this: Obj) => {
                t.require(holds(t, this)? > 0, "IllegalMonitorStateException")?;
                this.set(1, (holds(t, this)? - 1).into());
                t.machine.signal()?
            };
            "isLocked()Z" (this: Obj) => this.slot(1).get::<bool>();
            "isHeldByCurrentThread()Z" (this: Obj) => holds(t, this)? > 0;
            "getHoldCount()I" (this: Obj) => holds(t, this)?;
        }
    }
}

/// The value of the atomic variable that is the receiver.
fn held<'w>(c: &Call<'_, 'w>) -> Exec<'w, Any<'w>> {
    Ok(Any(
        c.object(0)?.slot(0).copied(),
        c.method.class.fields().next().map_or(b"", |it| it.descriptor),
    ))
}

fn exchange<'w>(c: &Call<'_, 'w>, new: Value<'w>) -> Exec<'w> {
    let old = held(c)?.0;
    c.object(0)?.set(0, new);
    Ok(if c.method.name.ends_with(b"AndGet") { new } else { old })
}

fn add<'w>(c: &Call<'_, 'w>, amount: i64) -> Exec<'w> {
    exchange(c, super::math::whole(c, held(c)?.whole().wrapping_add(amount)))
}

/// The function may lose its turn, and is then applied again.
fn update<'w>(t: &mut Thread<'_, 'w>, c: &Call<'_, 'w>) -> Exec<'w> {
    let (function, operand) = c.arguments[1..].split_last().ok_or_else(Stop::unverified)?;
    loop {
        let Any(old, of) = held(c)?;
        let selector = match (of, operand.is_empty()) {
            (b"I", true) => "IntUnaryOperator.applyAsInt",
            (b"I", false) => "IntBinaryOperator.applyAsInt",
            (b"J", true) => "LongUnaryOperator.applyAsLong",
            (b"J", false) => "LongBinaryOperator.applyAsLong",
            (_, true) => "Function.apply",
            (_, false) => "BiFunction.apply",
        };
        let new = t.send(
            selector,
            &[&[*function], &[old, Value::Unset][..descriptor::slots(of)], operand].concat(),
        )?;
        let now = held(c)?.0;
        if now.object() == old.object() && now.get::<i64>() == old.get::<i64>() {
            return exchange(c, new);
        }
    }
}

/// How often the running thread holds a lock.
fn holds<'w>(t: &Thread<'_, 'w>, lock: Obj<'w>) -> Exec<'w, i32> {
    Ok(if lock.slot(0).object() == t.machine.process()?.current.get() {
        lock.slot(1).get()
    } else {
        0
    })
}

fn try_lock<'w>(t: &Thread<'_, 'w>, lock: Obj<'w>) -> Exec<'w, bool> {
    let count = holds(t, lock)?;
    let is_free = count == lock.slot(1).get::<i32>();
    if is_free {
        lock.set(0, t.machine.process()?.current.get().into());
        lock.set(1, count.saturating_add(1).into());
    }
    Ok(is_free)
}
