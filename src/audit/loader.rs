//! A class loader for the class path: it finds, derives (JVMS 5.3) and links (5.4).

use std::sync::Arc;

use super::hierarchy::top_down;
use super::node::{File, Linked, Loaded, Node, Source, Table};
use super::{Audit, Doubt, Finding, Outcome};
use crate::classfile::{Escaped, Text};
use crate::classpath::{Entry, ModuleId, OBJECT, Scope};
use crate::rules::{Arbiter, Dialect, Rule};
use crate::runtime;
use crate::verify::{Definition, Environment, Fault, Origin, Parsed, Verifier};

/// The prefixes of the packages that JDKs have or had.
const PLATFORM_PREFIXES: [&[u8]; 10] = [
    b"java/",
    b"javax/",
    b"jdk/",
    b"sun/",
    b"com/sun/",
    b"netscape/",
    b"org/ietf/",
    b"org/omg/",
    b"org/w3c/",
    b"org/xml/",
];

const PLATFORM_LOADER: u32 = Origin::PLATFORM_LOADER;
const CLASS_PATH: Origin = Origin { loader: 1, module: 0 };

fn platform_origin(module: Option<ModuleId>) -> Origin {
    Origin { loader: PLATFORM_LOADER, module: module.map_or(0, |module| module.0 + 1) }
}

/// How the class path looks to the classes that one loader judges.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct View {
    pub scope: Scope,
    /// Whether the class path comes first and is part of the platform, as with `--patch-module`.
    /// That is how to judge a JDK's own classes, and those that the platform's would hide.
    pub patches_platform: bool,
}

pub(super) struct Loader<'a, 'b> {
    pub audit: &'b Audit<'a>,
    pub view: View,
    pub dialect: Dialect,
    pub classes: Table<'a>,
}

impl<'a, 'b> Loader<'a, 'b> {
    pub fn new(audit: &'b Audit<'a>, view: View) -> Loader<'a, 'b> {
        let release = audit.dialect.release.max(view.scope.release);
        Loader {
            audit,
            view,
            dialect: Dialect { release, ..audit.dialect },
            classes: Table::default(),
        }
    }

    /// An entry that an earlier namesake hides is judged too, though no other class sees it.
    pub fn node_to_judge(&self, entry: &Arc<Entry>) -> Arc<Node<'a>> {
        let node = self.find(&entry.name);
        match node.entry().is_some_and(|found| Arc::ptr_eq(found, entry)) {
            true => node,
            false => self.node_of(entry.clone()),
        }
    }

    pub fn judge_bytes(&self, name: &[u8], bytes: &[u8], verifier: &mut Verifier) -> Outcome {
        let new = || Node::new(name.into(), Source::Bytes(bytes.into()), CLASS_PATH);
        self.judge(&self.classes.get(name, new), verifier)
    }

    pub fn judge(&self, node: &Arc<Node<'a>>, verifier: &mut Verifier) -> Outcome {
        let (faults, doubt) = match self.load(node) {
            Loaded { class: Err(fault), .. } => (std::slice::from_ref(fault), None),
            Loaded { class: Ok(None), doubt } => (&[][..], doubt.clone()),
            Loaded { class: Ok(Some(_)), .. } => {
                let linked = self.link(node, verifier);
                (&linked.faults[..], linked.doubt.clone())
            }
        };
        let findings = faults.iter().filter(|fault| !fault.is_refusal());
        let findings = findings.map(|fault| self.finding(node, fault.clone()));
        let findings: Vec<_> = findings.collect();
        if !findings.is_empty() {
            return Outcome::Rejected(findings);
        }
        let refusal = faults.first().map(|fault| Arc::new(Doubt::Refused(fault.clone())));
        refusal.or(doubt).map_or(Outcome::Passed, Outcome::Undecided)
    }

    /// A fault that judging a class has met, with the file that has it.
    pub fn finding(&self, node: &Node, fault: Fault) -> Finding {
        let file = match &fault.class {
            Some(class) if *class != node.name => self.find(class).entry().cloned(),
            _ => node.entry().cloned(),
        };
        Finding::new(fault, file)
    }

    /// The class that this loader answers for a name.
    pub fn find(&self, name: &[u8]) -> Arc<Node<'a>> {
        self.classes.get(name, || {
            let own = || Some(self.node_of(self.audit.class_path.find(name, self.view.scope)?));
            let parent = || {
                let platform = self.audit.platform?;
                let seen =
                    self.view.patches_platform || platform.is_resolved(platform.module_of(name)?);
                platform.find(name).filter(|_| seen).map(|_| self.find_in_platform(name))
            };
            let found = match self.view.patches_platform {
                true => own().or_else(parent),
                false => parent().or_else(own),
            };
            found.unwrap_or_else(|| Node::new(name.into(), Source::Missing, CLASS_PATH))
        })
    }

    fn find_in_platform(&self, name: &[u8]) -> Arc<Node<'a>> {
        self.audit.platform_classes.get(name, || {
            let class = self.audit.platform.and_then(|platform| platform.find(name));
            let origin = platform_origin(class.as_ref().map(|class| class.module));
            let source = class.map_or(Source::Missing, |class| Source::Platform(class.into()));
            Node::new(name.into(), source, origin)
        })
    }

    /// The class that the defining loader of `node` answers for a name.
    fn find_for(&self, node: &Node, name: &[u8]) -> Arc<Node<'a>> {
        if node.is_trusted() { self.find_in_platform(name) } else { self.find(name) }
    }

    fn node_of(&self, entry: Arc<Entry>) -> Arc<Node<'a>> {
        let module = self.audit.platform.and_then(|platform| platform.module_of(&entry.name));
        let in_platform = entry.system || self.view.patches_platform && module.is_some();
        let origin = if in_platform { platform_origin(module) } else { CLASS_PATH };
        Node::new(entry.name.clone(), Source::Entry(entry), origin)
    }

    /// Loads a class, after all its supertypes.
    fn load<'n>(&self, node: &'n Arc<Node<'a>>) -> &'n Loaded {
        if node.loaded.get().is_none() {
            let unloaded = |node: &Node<'a>| {
                self.find_supertypes(node);
                node.supertypes().filter(|supertype| supertype.loaded.get().is_none()).collect()
            };
            top_down(node, unloaded, |nodes| {
                // The whole cycle is marked before any of it is loaded, so a thread that comes
                // later and sees only a part of it changes nothing.
                if let ([_, _, ..], Some(least)) = (nodes, nodes.iter().map(|it| &it.name).min()) {
                    nodes.iter().for_each(|node| _ = node.cycle.set(least.clone()));
                }
                nodes.iter().for_each(|node| _ = node.loaded.get_or_init(|| self.derive(node)));
            });
        }
        node.loaded.wait()
    }

    /// Parses a class. If that ends its loading, it has no supertypes.
    fn find_supertypes(&self, node: &Node<'a>) {
        node.supertypes.get_or_init(|| match self.parse(node) {
            Ok(parsed) => {
                let supertypes = parsed.supertypes().map(|name| self.find_for(node, name));
                let supertypes = supertypes.map(|it| Arc::downgrade(&it)).collect();
                node.keep(File::Parsed(parsed.into()));
                supertypes
            }
            Err(loaded) => {
                node.loaded.get_or_init(|| loaded);
                Box::default()
            }
        });
    }

    fn parse(&self, node: &Node) -> Result<Parsed<'static>, Loaded> {
        let name = &node.name;
        let failed = |fault: Fault| Loaded::failed(fault.in_class(name));
        let unreadable =
            |what: String, problem| Loaded::waived(Some(Doubt::Unreadable(what, problem)));
        let bytes = match &node.source {
            Source::Missing => return Err(self.missing(name)),
            Source::Platform(class) => {
                let bytes =
                    class.read().map_err(|it| unreadable(format!("the JDK's {name}"), it))?;
                return Parsed::trusted(bytes).map_err(failed);
            }
            Source::Entry(entry) => entry.read().map_err(|it| unreadable(entry.to_string(), it))?,
            Source::Bytes(bytes) => bytes.to_vec(),
        };
        if node.origin == CLASS_PATH && name.starts_with(b"java/") {
            let message = format_args!("{name} is on the class path, and not part of the platform");
            return Err(failed(Fault::new(Rule::LOAD_PROHIBITED_PACKAGE, message)));
        }
        Parsed::new(bytes, Some(name), &Arbiter::new(self.dialect)).map_err(failed)
    }

    fn missing(&self, name: &Text) -> Loaded {
        // Only where there is no JDK. What verification sees of Object is the same in all of them.
        if &name[..] == OBJECT {
            return Loaded { class: Ok(runtime::object()), doubt: None };
        }
        if self.audit.allow_missing.iter().any(|pattern| pattern.matches(name)) {
            return Loaded::waived(None);
        }
        if PLATFORM_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            let Some(platform) = self.audit.platform else {
                return Loaded::waived(Some(Doubt::NoPlatform(name.clone())));
            };
            if platform.release() < self.dialect.release {
                return Loaded::waived(Some(Doubt::OldPlatform(
                    name.clone(),
                    self.dialect.release,
                )));
            }
        }
        let message = match self.audit.platform.and_then(|platform| platform.find(name)) {
            Some(_) => format!("{name} is in a module of the JDK that needs --add-modules"),
            None => format!("{name} is not on the class path"),
        };
        Loaded::failed(Fault::new(Rule::LOAD_NOT_FOUND, message).in_class(name))
    }

    /// Derives a class whose supertypes are loaded, or share a cycle with it.
    fn derive(&self, node: &Node<'a>) -> Loaded {
        let File::Parsed(parsed) = node.take() else {
            unreachable!("a class that did not parse is loaded already");
        };
        let mut needs = Needs { loader: self, node, doubt: None };
        let derived = parsed.derive(node.origin, &Arbiter::new(self.dialect), &mut needs);
        let class = derived.map_err(|fault| fault.in_class(&node.name)).map(|derived| {
            let definition = derived.definition.clone();
            if !node.is_trusted() {
                node.keep(File::Derived(derived.into()));
            }
            Some(definition)
        });
        Loaded { class, doubt: needs.doubt }
    }

    /// Links a loaded class, after its superclass and then its superinterfaces (5.4).
    fn link<'n>(&self, node: &'n Arc<Node<'a>>, verifier: &mut Verifier) -> &'n Linked {
        if node.linked.get().is_none() {
            let unlinked = |node: &Node<'a>| {
                self.linked_first(node).filter(|it| it.linked.get().is_none()).collect()
            };
            top_down(node, unlinked, |nodes| {
                for node in nodes {
                    node.linked.get_or_init(|| self.verify(node, verifier));
                }
            });
        }
        node.linked.wait()
    }

    fn linked_first(&self, node: &Node<'a>) -> impl Iterator<Item = Arc<Node<'a>>> {
        node.supertypes().filter(|it| {
            matches!(it.source, Source::Entry(_) | Source::Bytes(_)) && it.definition().is_some()
        })
    }

    /// Verifies a class whose supertypes are linked, and lets go of its file.
    fn verify(&self, node: &Node<'a>, verifier: &mut Verifier) -> Linked {
        let File::Derived(derived) = node.take() else {
            unreachable!("a class is linked once, and only if it was derived");
        };
        let mut doubt = node.loaded.wait().doubt.clone();
        let mut inherited: Option<Fault> = None;
        for supertype in self.linked_first(node) {
            let linked = supertype.linked.wait();
            doubt = doubt.or_else(|| linked.doubt.clone());
            let faults = inherited.iter().chain(&linked.faults);
            inherited = faults.min_by_key(|fault| fault.is_refusal()).cloned();
        }
        let mut needs = Needs { loader: self, node, doubt };
        let own = verifier.verify(&derived, &Arbiter::new(self.dialect), &mut needs);
        let own = own.into_iter().map(|fault| match fault.class {
            Some(_) => fault,
            None => fault.in_class(&node.name),
        });
        Linked { faults: inherited.into_iter().chain(own).collect(), doubt: needs.doubt }
    }
}

/// Answers for one class, and notes the first answer that was only assumed.
pub(super) struct Needs<'a, 'b> {
    pub loader: &'b Loader<'a, 'b>,
    pub node: &'b Node<'a>,
    pub doubt: Option<Arc<Doubt>>,
}

impl Environment for Needs<'_, '_> {
    fn load(&mut self, name: &[u8]) -> Result<Option<Arc<Definition>>, Fault> {
        let circular = |class: &[u8]| {
            let message = format_args!("{} is its own supertype", Escaped(class));
            Err(Fault::new(Rule::DERIVE_CIRCULAR, message).in_class(class))
        };
        if name == &self.node.name[..] {
            return self
                .node
                .definition()
                .map_or_else(|| circular(name), |it| Ok(Some(it.clone())));
        }
        let needed = self.loader.find_for(self.node, name);
        if let Some(cycle) = self.node.cycle.get().filter(|&it| needed.cycle.get() == Some(it)) {
            return circular(cycle);
        }
        let loaded = self.loader.load(&needed);
        self.doubt = self.doubt.take().or_else(|| loaded.doubt.clone());
        loaded.class.clone()
    }

    fn resolves(&self) -> bool {
        self.loader.audit.resolve
    }

    fn exports(&mut self, class: &Definition, to: Origin) -> bool {
        let Some(platform) = self.loader.audit.platform else { return true };
        match (class.origin.loader, to.loader, to.module.checked_sub(1)) {
            (PLATFORM_LOADER, PLATFORM_LOADER, Some(to)) => {
                platform.exports(&class.name, Some(ModuleId(to)))
            }
            // A package that this JDK does not know is in some module of another.
            (PLATFORM_LOADER, PLATFORM_LOADER, None) => true,
            (PLATFORM_LOADER, ..) => platform.exports(&class.name, None),
            _ => true,
        }
    }
}
