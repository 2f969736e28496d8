//! The classes and modules of a JDK.

use std::path::{Path, PathBuf};
use std::{env, fs};

use foldhash::{HashMap, HashSet};

use super::boot_jars::BootJars;
use super::content::{Content, Region};
use super::image::{Image, Resource};
use super::module::{self, Module};
use super::{ClassPath, Error, OBJECT, Problem};
use crate::classfile::{Cursor, Text, Version, descriptor};
use crate::rules::Release;

/// Where a JDK's home has its classes.
const LIBRARIES: [&str; 3] = ["lib/modules", "jre/lib/rt.jar", "lib/rt.jar"];

/// The platform classes of one JDK.
#[derive(Debug)]
pub struct Platform {
    release: Release,
    store: Store,
    packages: HashMap<Text, ModuleId>,
    /// None before Java 9.
    modules: Vec<Module>,
    resolved: Vec<bool>,
    /// The packages of Java 8, which from Java 9 to 15 stay open to the class path (JEP 261).
    opened: HashSet<Text>,
}

#[derive(Debug)]
enum Store {
    Image(Image),
    Jars(BootJars),
}

/// A module of a [`Platform`]. Before Java 9 there is one, which exports everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModuleId(pub u32);

/// A class of a [`Platform`], not read yet.
pub struct PlatformClass<'a> {
    /// The module that holds it.
    pub module: ModuleId,
    place: Place<'a>,
}

enum Place<'a> {
    Image(&'a Image, Resource),
    Jar(&'a Content),
}

impl PlatformClass<'_> {
    /// Reads the class file.
    pub fn read(&self) -> Result<Vec<u8>, Problem> {
        match &self.place {
            Place::Image(image, resource) => image.read(resource),
            Place::Jar(content) => content.read_class(),
        }
    }
}

fn library(home: &Path) -> Option<PathBuf> {
    LIBRARIES.iter().map(|library| home.join(library)).find(|library| library.is_file())
}

/// The JDK of which a file such as `bin/java`, `lib/modules` or a jmod is a part.
fn home_of(part: &Path) -> Option<PathBuf> {
    let part = fs::canonicalize(part).ok()?;
    part.ancestors().skip(2).take(2).find(|home| library(home).is_some()).map(PathBuf::from)
}

impl Platform {
    /// Opens the JDK or JRE in a directory.
    pub fn open(home: &Path) -> Result<Platform, Error> {
        let library = library(home).ok_or_else(|| Problem::NoJdk.at(home))?;
        let mut platform = match library.ends_with("modules") {
            true => Platform::of_image(&library).map_err(|problem| problem.at(&library))?,
            false => Platform::of_jars(&library)?,
        };
        let object = platform.find(OBJECT).and_then(|object| object.read().ok());
        let release = object.and_then(|bytes| release_of(&bytes));
        platform.release = release.ok_or_else(|| Problem::NoJdk.at(home))?;
        if let (Store::Image(image), ..=15) = (&platform.store, platform.release.0) {
            let list = image.find(b"/java.base/jdk/internal/module/jdk8_packages.dat");
            let list = list.and_then(|list| image.read(&list).ok()).unwrap_or_default();
            let names = String::from_utf8_lossy(&list).replace('.', "/");
            platform.opened = names.lines().map(Text::from).collect();
        }
        Ok(platform)
    }

    /// Opens the JDK that goes with some inputs when the user names none: the one that they are a
    /// part of, else that of `JAVA_HOME`, else that of the `java` on `PATH`.
    ///
    /// Inputs that bring the class Object of another release go with no JDK.
    pub fn detect(class_path: &ClassPath) -> Result<Option<Platform>, Error> {
        let system = class_path.inputs().iter().find(|entry| entry.system);
        let home = system.and_then(|entry| home_of(&entry.input));
        let home =
            home.or_else(|| Some(env::var_os("JAVA_HOME").filter(|it| !it.is_empty())?.into()));
        let home = home.or_else(|| home_of(&which::which("java").ok()?));
        let platform = home.map(|home| Platform::open(&home)).transpose()?;
        let own = class_path.release();
        Ok(platform.filter(|platform| own.is_none_or(|own| own == platform.release)))
    }

    fn new(store: Store, packages: HashMap<Text, ModuleId>, modules: Vec<Module>) -> Platform {
        let resolved = module::resolved_by_default(&modules);
        Platform {
            release: Release::LATEST,
            store,
            packages,
            modules,
            resolved,
            opened: HashSet::default(),
        }
    }

    fn of_image(library: &Path) -> Result<Platform, Problem> {
        let image = Image::new(Region::map(library)?)?;
        let (mut packages, mut modules) = (HashMap::default(), Vec::new());
        for (name, id) in image.modules()?.into_iter().zip(0..) {
            let declaration =
                image.read(&image.find_class(name, b"module-info").ok_or(Problem::Image)?)?;
            let module = Module::parse(&declaration).filter(|module| module.name[..] == *name);
            let mut module = module.ok_or(Problem::Image)?;
            packages.extend(module.packages.drain(..).map(|name| (name, ModuleId(id))));
            modules.push(module);
        }
        Ok(Platform::new(Store::Image(image), packages, modules))
    }

    fn of_jars(library: &Path) -> Result<Platform, Error> {
        let jars = BootJars::beside(library)?;
        let packages = jars.packages().map(|name| (name.clone(), ModuleId(0))).collect();
        Ok(Platform::new(Store::Jars(jars), packages, Vec::new()))
    }

    /// The release, as the version of the class Object gives it.
    pub fn release(&self) -> Release {
        self.release
    }

    /// The module that holds the package of a class.
    pub fn module_of(&self, class: &[u8]) -> Option<ModuleId> {
        self.packages.get(descriptor::package(class)).copied()
    }

    /// A class of any module, [resolved](Self::is_resolved) or not.
    pub fn find(&self, name: &[u8]) -> Option<PlatformClass<'_>> {
        let module = self.module_of(name)?;
        let place = match &self.store {
            Store::Image(image) => {
                Place::Image(image, image.find_class(&self.module(module)?.name, name)?)
            }
            Store::Jars(jars) => Place::Jar(jars.find(name)?),
        };
        Some(PlatformClass { module, place })
    }

    fn module(&self, id: ModuleId) -> Option<&Module> {
        self.modules.get(id.0 as usize)
    }

    /// Whether a program on the class path can load a module's classes without `--add-modules`.
    pub fn is_resolved(&self, module: ModuleId) -> bool {
        self.resolved.get(module.0 as usize).is_none_or(|&resolved| resolved)
    }

    /// Whether the package of a class is exported to a module, or with `None` to the class path.
    pub fn exports(&self, class: &[u8], to: Option<ModuleId>) -> bool {
        let from = self.module_of(class);
        let Some(module) = from.and_then(|id| self.module(id)) else { return true };
        let package = descriptor::package(class);
        from == to
            || module.exports(package, to.and_then(|id| self.module(id)))
            || to.is_none() && self.opened.contains(package)
    }
}

fn release_of(class: &[u8]) -> Option<Release> {
    Version::read(&mut Cursor::new(class)).ok().map(|version| Release::of_major(version.major))
}

impl ClassPath {
    /// The release of the class Object, if the inputs are a JDK's own classes and hold it.
    pub fn release(&self) -> Option<Release> {
        let object =
            self.inputs().iter().find(|entry| entry.system && &entry.name[..] == OBJECT)?;
        release_of(&object.read().ok()?)
    }
}
