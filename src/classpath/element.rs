//! Lists the classes of one input or class path element, whatever its layout.

use std::fs;
use std::hash::BuildHasher;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use foldhash::fast::RandomState;
use walkdir::WalkDir;

use super::content::{Content, Files, Region, unzip};
use super::image::Image;
use super::manifest::Manifest;
use super::module::Module;
use super::{
    Container, Entry, MAX_CLASS_SIZE, MAX_INFLATED_SIZE, MAX_NESTING, OBJECT, Position, Problem,
};
use crate::classfile::{ClassFile, Text};
use crate::rules::Release;

/// Where Spring Boot jars and wars keep their own classes.
const CLASS_ROOTS: [&str; 2] = ["BOOT-INF/classes/", "WEB-INF/classes/"];
const ARCHIVE_EXTENSIONS: [&str; 4] = ["jar", "war", "ear", "jmod"];

/// An input, or an archive of the class path.
pub(super) struct Element {
    pub entries: Vec<Arc<Entry>>,
    /// The hash of each entry's name, taken here while elements are opened side by side.
    pub hashes: Vec<u32>,
    /// Its manifest's `Class-Path`, until that has been followed.
    pub implied: Option<Vec<PathBuf>>,
    /// The directory in which a lone class's package starts.
    pub root: Option<PathBuf>,
    path: Arc<Path>,
    next: Position,
    inflated_size: u64,
    /// Whether nested archives are opened.
    deep: bool,
}

/// Where a container lies in its element.
#[derive(Default)]
struct Nest {
    prefix: String,
    depth: usize,
    application: Option<Position>,
}

impl Element {
    pub fn open(path: &Path, deep: bool) -> Result<Element, Problem> {
        let mut element = Element {
            entries: Vec::new(),
            hashes: Vec::new(),
            implied: Some(Vec::new()),
            root: None,
            path: path.into(),
            next: Position::default(),
            inflated_size: 0,
            deep,
        };
        match element.list(path) {
            // The other inputs are still judged.
            Err(problem @ Problem::InflatedSize) if deep => {
                (element.entries, element.hashes) = Default::default();
                let (name, content) = (Text::default(), Content::Unreadable(problem));
                element.push(String::new(), name, None, Container::default(), content);
            }
            listed => listed?,
        }
        Ok(element)
    }

    fn list(&mut self, path: &Path) -> Result<(), Problem> {
        if path.is_dir() {
            return self.add_files(walk(path)?, &Nest::default(), false).map(drop);
        }
        let bytes = Region::map(path)?;
        if bytes.starts_with(b"\xca\xfe\xba\xbe") || has_extension(path, "class") {
            self.add_lone_class(&bytes)?;
        } else if Image::is_image(&bytes) {
            self.add_files(image_files(bytes)?, &Nest::default(), true)?;
        } else {
            let manifest = self.add_archive(&bytes, &Nest::default())?;
            // Links are followed first, as a JVM does for its class path.
            let jar = fs::canonicalize(path)?;
            self.implied =
                Some(manifest.class_path.iter().map(|to| jar.with_file_name(to)).collect());
        }
        Ok(())
    }

    /// Gives the element its place in the order of search.
    pub fn number(&mut self, number: usize) {
        for Entry { container, .. } in self.entries.iter_mut().filter_map(Arc::get_mut) {
            container.position.element = number;
            container.application.iter_mut().for_each(|war| war.element = number);
        }
    }

    fn add_lone_class(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        let path = self.path.to_path_buf();
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let header = ClassFile::read_header(bytes.into()).ok();
        let name = match header.as_ref().and_then(ClassFile::name) {
            Some(name) => Text::from(name),
            None => Text::encode(file_name.strip_suffix(".class").unwrap_or(&file_name)),
        };
        let mut root = fs::canonicalize(&path)?;
        root.pop();
        let spelled = name.to_string_lossy();
        if spelled.rsplit('/').skip(1).all(|package| root.ends_with(package) && root.pop()) {
            self.root = Some(root);
        }
        let container = Container { position: self.next, ..Container::default() };
        self.push(file_name, name, None, container, Content::File(path));
        Ok(())
    }

    fn add_archive(&mut self, bytes: &Region, nest: &Nest) -> Result<Manifest, Problem> {
        if !bytes.starts_with(b"JM\x01\x00") {
            return self.add_files(unzip(bytes, matters)?, nest, false);
        }
        let files = unzip(bytes, |path| path.starts_with("classes/") && is_class(path))?;
        let declaration = files.iter().find(|(path, _)| path == "classes/module-info.class");
        let module = declaration.and_then(|(_, content)| content.read_class().ok());
        let module = module.and_then(|bytes| Module::parse(&bytes));
        self.add_files(files, nest, module.is_some_and(|module| module.is_of_a_jdk()))
    }

    /// Adds the classes of a container, and then those of the archives in it.
    fn add_files(&mut self, files: Files, nest: &Nest, system: bool) -> Result<Manifest, Problem> {
        let manifest = files.iter().find(|(path, _)| path.eq_ignore_ascii_case(Manifest::PATH));
        let manifest = manifest.map(|(_, content)| content.read_class()).transpose()?;
        let manifest =
            manifest.map(|bytes| Manifest::parse(&bytes)).transpose()?.unwrap_or_default();
        let container = Container {
            position: self.next,
            application: nest.application,
            multi_release: manifest.multi_release,
        };
        self.next.nested += 1;

        let roots = module_roots(&files);
        let first = self.entries.len();
        self.entries.reserve(files.len());
        let mut archives = Vec::new();
        for (path, content) in files {
            if is_class(&path) {
                // A class that is too large is never inflated.
                self.inflate(content.inflated_size().min(MAX_CLASS_SIZE))?;
                let (name, copy_for) = class_name(&path, &roots);
                let name = Text::encode(name);
                let path = if nest.depth == 0 { path } else { nest.prefix.clone() + &path };
                self.push(path, name, copy_for, container, content);
            } else if self.deep && is_archive(&path) {
                archives.push((path, content));
            }
        }
        let classes = &mut self.entries[first..];
        if system || classes.iter().any(|class| &class.name[..] == OBJECT) {
            classes.iter_mut().filter_map(Arc::get_mut).for_each(|class| class.system = true);
        }

        for (path, content) in archives {
            self.inflate(content.inflated_size())?;
            let path = nest.prefix.clone() + &path;
            match self.add_nested(&path, &content, nest) {
                Ok(()) => {}
                Err(Problem::InflatedSize) => return Err(Problem::InflatedSize),
                // It is listed under a name that no class has, so that it is reported.
                Err(problem) => {
                    self.push(path, Text::default(), None, container, Content::Unreadable(problem));
                }
            }
        }
        Ok(manifest)
    }

    fn add_nested(&mut self, path: &str, content: &Content, outer: &Nest) -> Result<(), Problem> {
        let depth = outer.depth + 1;
        if depth >= MAX_NESTING {
            return Err(Problem::Nesting);
        }
        let war = has_extension(path.as_ref(), "war").then_some(self.next);
        let nest =
            Nest { prefix: format!("{path}!/"), depth, application: war.or(outer.application) };
        let bytes = content.read_archive()?;
        // Stored archives count too: many entries can share the same data.
        self.inflate((bytes.len() as u64).saturating_sub(content.inflated_size()))?;
        self.add_archive(&bytes, &nest).map(drop)
    }

    fn inflate(&mut self, size: u64) -> Result<(), Problem> {
        self.inflated_size = self.inflated_size.saturating_add(size);
        if self.inflated_size > MAX_INFLATED_SIZE { Err(Problem::InflatedSize) } else { Ok(()) }
    }

    fn push(
        &mut self,
        path: String,
        name: Text,
        copy_for: Option<Release>,
        container: Container,
        content: Content,
    ) {
        let (input, path) = (self.path.clone(), path.into());
        let entry = Entry { input, path, name, system: false, copy_for, container, content };
        self.hashes.push(hash(&entry.name));
        self.entries.push(Arc::new(entry));
    }
}

pub(super) fn hash(name: &[u8]) -> u32 {
    static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);
    HASHER.hash_one(name) as u32
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

pub(super) fn is_class(path: &str) -> bool {
    path.ends_with(".class")
}

fn is_archive(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    ARCHIVE_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

fn matters(path: &str) -> bool {
    is_class(path) || is_archive(path) || path.eq_ignore_ascii_case(Manifest::PATH)
}

/// The top directories that hold a module each, as in an image, a jmod or javac's output. Sorted.
fn module_roots(files: &Files) -> Vec<String> {
    let roots = files.iter().filter_map(|(path, _)| path.strip_suffix("/module-info.class"));
    let mut roots: Vec<_> = roots.filter(|root| !root.contains('/')).map(String::from).collect();
    roots.sort_unstable();
    roots
}

/// The name of the class at a path, and the release for which it is a copy.
fn class_name<'a>(path: &'a str, module_roots: &[String]) -> (&'a str, Option<Release>) {
    let path = path.strip_suffix(".class").unwrap_or(path);
    let path = CLASS_ROOTS.iter().find_map(|root| path.strip_prefix(root)).unwrap_or(path);
    let is_root = |top: &str| module_roots.binary_search_by(|root| root.as_str().cmp(top)).is_ok();
    let path = path.split_once('/').filter(|(top, _)| is_root(top)).map_or(path, |(_, rest)| rest);
    let copy = path.strip_prefix("META-INF/versions/").and_then(|rest| {
        let (release, name) = rest.split_once('/')?;
        Some((name, Some(Release(release.parse().ok()?))))
    });
    copy.unwrap_or((path, None))
}

fn walk(directory: &Path) -> Result<Files, Problem> {
    let mut files = Vec::new();
    for found in WalkDir::new(directory).follow_links(true).sort_by_file_name() {
        let path = match found {
            Ok(found) if found.file_type().is_file() => found.into_path(),
            Ok(_) => continue,
            Err(error) if error.loop_ancestor().is_some() => continue,
            // A link to nothing matters only if its name does, and then reading it will fail.
            Err(error) => match (error.path(), error.io_error().map(|error| error.kind())) {
                (Some(path), Some(ErrorKind::NotFound)) => path.to_owned(),
                _ => return Err(Problem::Io(error.to_string())),
            },
        };
        let parts = path.strip_prefix(directory).unwrap_or(&path).iter();
        let inner = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        if matters(&inner) {
            files.push((inner, Content::File(path)));
        }
    }
    Ok(files)
}

fn image_files(bytes: Region) -> Result<Files, Problem> {
    let image = Arc::new(Image::new(bytes)?);
    let file = |(path, resource)| (path, Content::Resource(image.clone(), resource));
    let mut files: Files = image.classes()?.into_iter().map(file).collect();
    files.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    Ok(files)
}
