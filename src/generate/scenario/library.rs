//! The part of the platform's class library that scenarios use.

use super::action::{Action, Expr, THROWABLE};
use super::reference::{Kind, Name, Reference, Signature};
use crate::classfile::Op;
use crate::classfile::model::Const;

pub const OBJECT: Name = "java/lang/Object";
pub const CLASS: Name = "java/lang/Class";
pub const CLASS_LOADER: Name = "java/lang/ClassLoader";
pub const METHOD_HANDLE: Name = "java/lang/invoke/MethodHandle";
const THREAD: Name = "java/lang/Thread";

pub const OBJECT_TYPE: &str = "Ljava/lang/Object;";
pub const STRING_TYPE: &str = "Ljava/lang/String;";

/// Throwables that are not Errors. The last is a checked one that a loader might have thrown.
pub const EXCEPTIONS: &[Name] = &[
    "java/lang/RuntimeException",
    "java/lang/Exception",
    THROWABLE,
    "java/lang/NullPointerException",
    "java/lang/ClassNotFoundException",
];

/// Errors, among them some that the JVM itself throws when it links or initializes.
pub const ERRORS: &[Name] = &[
    "java/lang/Error",
    "java/lang/LinkageError",
    "java/lang/AssertionError",
    "java/lang/NoClassDefFoundError",
    "java/lang/ExceptionInInitializerError",
    "java/lang/BootstrapMethodError",
    "java/lang/IncompatibleClassChangeError",
];

pub const CLONE: Signature = Signature::new("clone", "()Ljava/lang/Object;");

/// A public, a protected and a final method of Object, all with predictable results.
pub const OBJECT_METHODS: [Signature; 3] =
    [Signature::new("equals", "(Ljava/lang/Object;)Z"), CLONE, Signature::new("notify", "()V")];

pub fn is_throwable(name: &[u8]) -> bool {
    EXCEPTIONS.iter().chain(ERRORS).any(|known| known.as_bytes() == name)
}

fn method(kind: Kind, class: Name, name: &'static str, descriptor: &'static str) -> Reference {
    Reference::new(kind, class, Signature::new(name, descriptor))
}

/// The string by which reflection knows a class or array class.
fn binary_name(name: &[u8]) -> Expr {
    let dotted = name.iter().map(|&byte| if byte == b'/' { b'.' } else { byte });
    Expr::Constant(Const::string(dotted.collect::<Vec<u8>>()))
}

/// `Class.forName(name)`
pub fn for_name(name: &[u8]) -> Expr {
    method(Kind::InvokeStatic, CLASS, "forName", "(Ljava/lang/String;)Ljava/lang/Class;")
        .on([binary_name(name)])
}

/// `Class.forName(name, initialize, loader)`
pub fn for_name_in(name: &[u8], initialize: bool, loader: Expr) -> Expr {
    let descriptor = "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;";
    let operands = [binary_name(name), Expr::int(initialize.into()), loader];
    method(Kind::InvokeStatic, CLASS, "forName", descriptor).on(operands)
}

/// `loader.loadClass(name)`
pub fn load_class(loader: Expr, name: Name) -> Expr {
    method(Kind::InvokeVirtual, CLASS_LOADER, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;")
        .on([loader, binary_name(name.as_bytes())])
}

/// `Thread.currentThread().getContextClassLoader()`
pub fn context_loader() -> Expr {
    let thread = method(Kind::InvokeStatic, THREAD, "currentThread", "()Ljava/lang/Thread;").on([]);
    method(Kind::InvokeVirtual, THREAD, "getContextClassLoader", "()Ljava/lang/ClassLoader;")
        .on([thread])
}

/// `Thread.holdsLock(object)`
pub fn holds_lock(object: Expr) -> Expr {
    method(Kind::InvokeStatic, THREAD, "holdsLock", "(Ljava/lang/Object;)Z").on([object])
}

/// `handle.type()`
pub fn type_of_handle(handle: Expr) -> Expr {
    method(Kind::InvokeVirtual, METHOD_HANDLE, "type", "()Ljava/lang/invoke/MethodType;")
        .on([handle])
}

/// `type.returnType()`
pub fn return_type(method_type: Expr) -> Expr {
    let class = "java/lang/invoke/MethodType";
    method(Kind::InvokeVirtual, class, "returnType", "()Ljava/lang/Class;").on([method_type])
}

/// `object.getClass()`
pub fn class_of(object: Expr) -> Expr {
    method(Kind::InvokeVirtual, OBJECT, "getClass", "()Ljava/lang/Class;").on([object])
}

/// `class.getClassLoader()`
pub fn loader_of(class: Expr) -> Expr {
    method(Kind::InvokeVirtual, CLASS, "getClassLoader", "()Ljava/lang/ClassLoader;").on([class])
}

/// `Class.newInstance`
pub fn new_instance() -> Reference {
    method(Kind::InvokeVirtual, CLASS, "newInstance", "()Ljava/lang/Object;")
}

/// `new ConstantCallSite(target)`
pub fn call_site(target: Expr) -> Expr {
    let class = "java/lang/invoke/ConstantCallSite";
    method(Kind::NewInvokeSpecial, class, "<init>", "(Ljava/lang/invoke/MethodHandle;)V")
        .on([target])
}

impl Expr {
    /// Enters the object's monitor some times, then exits it some times. Before each exit it logs
    /// whether it owns the monitor, if it is `curious`.
    pub fn lock(self, enters: usize, exits: usize, curious: bool) -> Action {
        let monitor = |op| Expr::op(op, [Expr::It], b"V");
        let mut uses = vec![monitor(Op::Monitorenter); enters];
        for _ in 0..exits {
            uses.extend(curious.then(|| holds_lock(Expr::It)));
            uses.push(monitor(Op::Monitorexit));
        }
        Action::With(self, uses)
    }
}
