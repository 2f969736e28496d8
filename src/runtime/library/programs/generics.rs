//! The generic types that reflection reads from Signature attributes (JVMS 4.7.9.1).

use super::classes::{keywords, name, own};
use super::members::{thrown, types};
use super::prelude::*;
use crate::classfile::layout::Kind as Attribute;
use crate::runtime::names::dotted;

const TYPE_NAME: &str = "Type.getTypeName";

pub(super) fn declare(library: &mut Library) {
    methods! { library.add(INTERFACE, "reflect/Type"), t, c;
        PUBLIC => { "getTypeName()LString;" (this: Value) => t.send("Object.toString", &[this])?; }
    }
    methods! { library.open("Class").implementing("Type"), t, c;
        PUBLIC => {
            "getTypeParameters()[LTypeVariable;" (this: Obj) => Array(Generic::of(c, this)?.variables(t)?);
            "getGenericSuperclass()LType;" (this: Obj) => {
                let (class, generic) = (c.class(0)?, Generic::of(c, this)?.types(t)?);
                let erased = class.superclass.returned(t, c)?;
                (!class.is_interface()).then(|| generic.first().copied().unwrap_or(erased))
            };
            "getGenericInterfaces()[LType;" (this: Obj) => match Generic::of(c, this)?.types(t)?.get(1..) {
                Some(generic) => Array(generic.to_vec()).returned(t, c)?,
                None => Array(c.class(0)?.interfaces.clone()).returned(t, c)?,
            };
        }
    }
    for class in ["Field", "Executable", "RecordComponent"] {
        methods! { library.open(class), t, c;
            PUBLIC => {
                "getGenericType()LType; getGenericReturnType()LType;" (this: Obj) => member_types(t, c, this)?.pop();
                "getGenericParameterTypes()[LType;" (this: Obj) => {
                    let mut all = member_types(t, c, this)?;
                    all.pop();
                    Array(all)
                };
                "getTypeParameters()[LTypeVariable;" (this: Obj) => Array(Generic::of(c, this)?.variables(t)?);
                "toGenericString()LString;" (this: Obj) => generic_text(t, c, this)?;
            }
        }
    }

    for (interface, slots, getters) in [
        (
            "reflect/ParameterizedType : Type",
            "raw arguments",
            "getRawType()LType; getActualTypeArguments()[LType;",
        ),
        ("reflect/TypeVariable : Type", "name scope", "getName()LString;"),
        (
            "reflect/WildcardType : Type",
            "upper lower",
            "getUpperBounds()[LType; getLowerBounds()[LType;",
        ),
        ("reflect/GenericArrayType : Type", "component none", "getGenericComponentType()LType;"),
    ] {
        library.add(INTERFACE, interface).abstracts(getters);
        let simple = interface["reflect/".len()..].split(' ').next().unwrap_or_default();
        let class =
            library.class(INTERNAL, &format!("{simple}Impl"), &["Object", simple]).slots(slots);
        for (getter, body) in getters
            .split(' ')
            .zip([crate::runtime::library::getter::<0>, crate::runtime::library::getter::<1>])
        {
            class.method(PUBLIC, getter, body);
        }
        methods! { class.bodiless(PUBLIC, &["equals(LObject;)Z hashCode()I"]), t, c;
            PUBLIC => { "toString()LString;" (this: Obj) => type_text(t, this)?; }
        }
    }
    methods! { library.open("TypeVariable"), t, c;
        PUBLIC => { "getBounds()[LType;" (this: Obj) => Array(bounds(t, c, this)?); }
    }
}

/// What is left to read of the signature of a class or a member.
struct Generic<'w> {
    /// The Class, Field, Method or Constructor.
    scope: Obj<'w>,
    class: &'w Class<'w>,
    rest: &'w [u8],
}

impl<'w> Generic<'w> {
    fn of(c: &Call<'_, 'w>, scope: Obj<'w>) -> Exec<'w, Generic<'w>> {
        let member = scope.member().ok();
        let class =
            own(c, member.map_or_else(|| scope.represented().copied(), |it| Ok(it.class))?)?;
        let signature = || {
            let mut attribute = match member {
                Some(member) => member.attribute("Signature"),
                None => class.attribute(Attribute::Signature),
            }?;
            class.file().ok()?.utf8(attribute.u2().ok()?)
        };
        match class.is_derived()
            || class.interfaces.is_empty() && !class.is_interface()
            || class.component().is_some()
        {
            true => Ok(Generic { scope, class, rest: signature().unwrap_or_default() }),
            false => Err(c.unsupported(format_args!("for {}", class.name))),
        }
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> Exec<'w, &'w [u8]> {
        let length = self.rest.iter().position(|it| b".;<>:".contains(it));
        Ok(length.and_then(|it| self.rest.split_off(..it)).ok_or_else(malformed)?)
    }

    /// The type parameters, each with its bounds.
    fn parameters(&mut self, t: &mut Thread<'_, 'w>) -> Exec<'w, Vec<(Value<'w>, Vec<Value<'w>>)>> {
        let (mut all, has_any) = (Vec::new(), self.eat(b'<'));
        while has_any && !self.eat(b'>') {
            let (variable, mut bounds) = (self.variable(t)?, Vec::new());
            while self.eat(b':') {
                self.eat(b':');
                bounds.push(self.next(t)?);
            }
            bounds.first().ok_or_else(malformed)?;
            all.push((variable, bounds));
        }
        Ok(all)
    }

    fn variables(mut self, t: &mut Thread<'_, 'w>) -> Exec<'w, Vec<Value<'w>>> {
        Ok(self.parameters(t)?.into_iter().map(|it| it.0).collect())
    }

    /// The supertypes of a class, the type of a field, or the parameters and result of a method.
    fn types(mut self, t: &mut Thread<'_, 'w>) -> Exec<'w, Vec<Value<'w>>> {
        self.parameters(t)?;
        let mut all = Vec::new();
        while !self.rest.is_empty() && !self.eat(b'^') {
            if !self.eat(b'(') && !self.eat(b')') {
                all.push(self.next(t)?);
            }
        }
        Ok(all)
    }

    fn variable(&mut self, t: &Thread<'_, 'w>) -> Exec<'w> {
        let name = t.machine.intern(self.word()?, None)?;
        Ok(t.make("TypeVariableImpl", &[name.into(), self.scope.into()])?.into())
    }

    fn next(&mut self, t: &mut Thread<'_, 'w>) -> Exec<'w> {
        let array = |t: &Thread<'_, 'w>, all: &[Value<'w>]| {
            Ok::<_, Abrupt>(Value::from(t.machine.array_with(t.class("Type")?, all)?))
        };
        let mirror =
            |t: &Thread<'_, 'w>, class| Ok::<_, Abrupt>(Value::from(t.machine.mirror(class)?));
        t.nested(|t| match *self.rest.split_off_first().ok_or_else(malformed)? {
            b'T' => self.variable(t).inspect(|_| _ = self.eat(b';')),
            b'[' => match non_null(self.next(t)?)? {
                component if component.represented().is_ok() => {
                    mirror(t, t.linker.array_of(component.represented()?)?)
                }
                component => {
                    Ok(t.make("GenericArrayTypeImpl", &[component.into(), Value::NULL])?.into())
                }
            },
            kind @ (b'*' | b'+' | b'-') => {
                let (object, bound) = (
                    mirror(t, t.class("Object")?)?,
                    (kind != b'*').then(|| self.next(t)).transpose()?,
                );
                let upper = array(t, &[bound.filter(|_| kind == b'+').unwrap_or(object)])?;
                Ok(t.make(
                    "WildcardTypeImpl",
                    &[upper, array(t, bound.filter(|_| kind == b'-').as_slice())?],
                )?
                .into())
            }
            b'L' => {
                let (name, mut arguments) = (self.word()?, Vec::new());
                let has_any = self.eat(b'<');
                while has_any && !self.eat(b'>') {
                    arguments.push(self.next(t)?);
                }
                self.eat(b';')
                    .then_some(())
                    .ok_or_else(|| Stop::unsupported("an inner class of a parameterized type"))?;
                let raw = mirror(t, t.linker.load(self.class.loader, name)?)?;
                if has_any {
                    Ok(t.make("ParameterizedTypeImpl", &[raw, array(t, &arguments)?])?.into())
                } else {
                    Ok(raw)
                }
            }
            letter if b"ZBCSIJFDV".contains(&letter) => mirror(t, t.linker.primitive(letter)),
            _ => Err(malformed().into()),
        })
    }
}

fn malformed() -> Stop {
    Stop::unsupported("a malformed generic signature")
}

/// The types of a member's parameters, then its own.
fn member_types<'w>(
    t: &mut Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    member: Obj<'w>,
) -> Exec<'w, Vec<Value<'w>>> {
    match Generic::of(c, member)?.types(t)? {
        generic if generic.is_empty() => {
            types(t, *member.member()?)?.classes().map(|it| it.returned(t, c)).collect()
        }
        generic => Ok(generic),
    }
}

/// The bounds of a type variable that its member or its class declares.
fn bounds<'w>(
    t: &mut Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    variable: Obj<'w>,
) -> Exec<'w, Vec<Value<'w>>> {
    let mut inner = Generic::of(c, non_null(variable.slot(1))?)?;
    let mut outer = Generic::of(c, t.machine.mirror(inner.class)?)?;
    let mut declared = inner.parameters(t)?.into_iter().chain(outer.parameters(t)?);
    let found = declared.find(|it| {
        it.0.object().is_some_and(|it| it.slot(0).object() == variable.slot(0).object())
    });
    found.map(|it| it.1).ok_or_else(|| c.unsupported("for a variable of an enclosing class"))
}

fn names<'w>(t: &mut Thread<'_, 'w>, all: &[Value<'w>], separator: &str) -> Exec<'w, String> {
    let each = all.iter().map(|&it| Ok(lossy(non_null(t.send(TYPE_NAME, &[it])?)?.units()?)));
    Ok(each.collect::<Exec<Vec<_>>>()?.join(separator))
}

fn type_text<'w>(t: &mut Thread<'_, 'w>, this: Obj<'w>) -> Exec<'w, String> {
    let (first, second) = (this.slot(0), this.slot(1).object().map(components).unwrap_or_default());
    Ok(match &this.class.name["java/lang/".len()..] {
        [b'P', ..] => format!("{}<{}>", names(t, &[first], "")?, names(t, &second, ", ")?),
        [b'G', ..] => names(t, &[first], "")? + "[]",
        [b'W', ..] if !second.is_empty() => format!("? super {}", names(t, &second, "")?),
        [b'W', ..] => format!("?{}", extends(t, &components(non_null(first)?))?),
        _ => lossy(non_null(first)?.units()?),
    })
}

fn extends<'w>(t: &mut Thread<'_, 'w>, bounds: &[Value<'w>]) -> Exec<'w, String> {
    let text = names(t, bounds, " & ")?;
    Ok(if text == "java.lang.Object" { String::new() } else { format!(" extends {text}") })
}

fn generic_text<'w>(
    t: &mut Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    reflected: Obj<'w>,
) -> Exec<'w, String> {
    let (member, mut parameters) = (*reflected.member()?, member_types(t, c, reflected)?);
    let (result, class) = (names(t, parameters.pop().as_slice(), "")?, name(member.class)?);
    let (is_method, full) =
        (!member.is_field(), format!("{class}.{}", Text::from(member.name).to_string_lossy()));
    let mut generic = Generic::of(c, reflected)?;
    if is_method
        && (member.is(VARARGS)
            || member.class.is_interface() && !member.is(ABSTRACT | STATIC)
            || generic.rest.contains(&b'^'))
    {
        return Err(c.unsupported(format_args!("for {member}")));
    }
    let mut words: Vec<String> =
        keywords(if is_method { member.flags & !BRIDGE } else { member.flags })
            .into_iter()
            .map(String::from)
            .collect();
    let mut variables = Vec::new();
    for (variable, bounds) in generic.parameters(t)? {
        variables.push(
            names(t, &[variable], "")?
                + &if t.referee.before(12) { String::new() } else { extends(t, &bounds)? },
        );
    }
    words.extend((!variables.is_empty()).then(|| format!("<{}>", variables.join(","))));
    let parameters =
        if is_method { format!("({})", names(t, &parameters, ",")?) } else { String::new() };
    words.push(if member.is_constructor() {
        class + &parameters
    } else {
        format!("{result} {full}{parameters}")
    });
    let thrown: Vec<_> = thrown(member)
        .into_iter()
        .filter(|_| is_method)
        .map(|it| dotted(it).to_string_lossy())
        .collect();
    words.extend((!thrown.is_empty()).then(|| format!("throws {}", thrown.join(","))));
    Ok(words.join(" "))
}
