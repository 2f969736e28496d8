//! The order in which inputs and the class path are searched.

use std::cmp::Reverse;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use hashbrown::HashTable;
use rayon::prelude::*;

use super::content::Content;
use super::element::{Element, has_extension, hash};
use super::{Container, Entry, Error, Position, Problem};
use crate::classfile::Text;
use crate::rules::Release;

/// Inputs, whose classes are listed, followed by a class path, which is only searched.
#[derive(Debug, Default)]
pub struct ClassPath {
    entries: Vec<Arc<Entry>>,
    /// How many of the entries are those of the inputs.
    input_entries: usize,
    /// The hash of a name and the last entry that has it, and for each entry the one before it.
    last: HashTable<(u32, u32)>,
    earlier: Vec<Option<u32>>,
    /// These are asked for one class at a time, since a class path may well hold `.` or `/`.
    directories: Vec<(Position, Arc<Path>)>,
    skipped: Vec<Error>,
}

/// Numbers the elements in the order of search: each is followed by those that its manifest names.
#[derive(Default)]
struct Order {
    count: usize,
    /// The place of each input among the inputs.
    inputs: HashMap<PathBuf, usize>,
    opened: HashSet<PathBuf>,
    archives: Vec<Element>,
    directories: Vec<(Position, Arc<Path>)>,
    skipped: Vec<Error>,
}

impl Order {
    /// Numbers an element, unless it has a number, and gives what its manifest adds.
    fn place(&mut self, element: &mut Element) -> Vec<PathBuf> {
        let Some(implied) = element.implied.take() else { return Vec::new() };
        self.count += 1;
        element.number(self.count);
        implied.into_iter().filter(|path| path.exists()).collect()
    }

    fn search(&mut self, mut pending: Vec<PathBuf>, inputs: &mut [Element]) {
        pending.reverse();
        while let Some(path) = pending.pop() {
            match self.open(&path, inputs) {
                Ok(implied) => pending.extend(implied.into_iter().rev()),
                Err(problem) => self.skipped.push(problem.at(&path)),
            }
        }
    }

    fn open(&mut self, path: &Path, inputs: &mut [Element]) -> Result<Vec<PathBuf>, Problem> {
        let canonical = fs::canonicalize(path)?;
        if let Some(&input) = self.inputs.get(&canonical) {
            return Ok(self.place(&mut inputs[input]));
        }
        if !self.opened.insert(canonical) {
            return Ok(Vec::new());
        }
        if path.is_dir() {
            self.count += 1;
            self.directories.push((Position { element: self.count, nested: 0 }, path.into()));
            return Ok(Vec::new());
        }
        if !path.is_file() {
            return Err(Problem::Io("not a file or a directory".into()));
        }
        let mut archive = Element::open(path, false)?;
        let implied = self.place(&mut archive);
        self.archives.push(archive);
        Ok(implied)
    }
}

/// Which of several classes of one name a loader sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope {
    /// The release that chooses among the copies in a multi-release jar.
    pub release: Release,
    /// Whether copies count even where no manifest says `Multi-Release`.
    every_copy: bool,
    application: Option<Position>,
}

impl Scope {
    /// What the application class loader of a release sees.
    pub fn of(release: Release) -> Scope {
        Scope { release, every_copy: false, application: None }
    }

    /// Whether a JVM of this release has such a loader, and it is not just for judging a copy.
    pub fn is_real(self) -> bool {
        !self.every_copy
    }

    fn sees(self, entry: &Entry) -> bool {
        let Container { application, multi_release, .. } = entry.container;
        let versioned = self.every_copy || multi_release && self.release > Release(8);
        (application.is_none() || application == self.application)
            && entry.copy_for.is_none_or(|release| versioned && release <= self.release)
    }
}

impl ClassPath {
    /// Opens class files, directories, archives and JDK images as inputs, and then a class path.
    /// In both, `dir/*` stands for the jars in `dir`.
    ///
    /// An input that cannot be read or holds no class is an error. An element of the class path
    /// that cannot be read is [skipped](Self::skipped), as it is by a JVM.
    pub fn open(inputs: &[PathBuf], class_path: &[PathBuf]) -> Result<ClassPath, Error> {
        let inputs = inputs.iter().map(|input| match expand(input) {
            Ok(paths) if paths.is_empty() => Err(Problem::NoClasses.at(input)),
            paths => paths,
        });
        let inputs = inputs.collect::<Result<Vec<_>, _>>()?.concat();
        let open = |path: &PathBuf| match Element::open(path, true) {
            Ok(element) if element.entries.is_empty() => Err(Problem::NoClasses.at(path)),
            element => element.map_err(|problem| problem.at(path)),
        };
        let elements: Vec<_> = inputs.par_iter().map(open).collect();
        let mut elements = elements.into_iter().collect::<Result<Vec<_>, _>>()?;

        let mut order = Order::default();
        for (number, path) in inputs.iter().enumerate() {
            order.inputs.entry(fs::canonicalize(path).unwrap_or_default()).or_insert(number);
        }
        for number in 0..elements.len() {
            let implied = order.place(&mut elements[number]);
            order.search(implied, &mut elements);
        }
        // The neighbours of a lone class must not hide another input.
        let roots = elements.iter().filter_map(|it| it.root.clone()).collect();
        order.search(roots, &mut elements);
        for path in class_path {
            match expand(path) {
                Ok(paths) => order.search(paths, &mut elements),
                Err(error) => order.skipped.push(error),
            }
        }

        let input_entries = elements.iter().map(|it| it.entries.len()).sum();
        let Order { archives, directories, skipped, .. } = order;
        elements.extend(archives);
        let count = elements.iter().map(|it| it.entries.len()).sum();
        let mut this = ClassPath { input_entries, directories, skipped, ..ClassPath::default() };
        this.last = HashTable::with_capacity(count);
        for Element { entries, hashes, .. } in elements {
            for (hash, at) in hashes.into_iter().zip(this.entries.len() as u32..) {
                let slot = this.last.entry(spread(hash), |it| it.0 == hash, |it| spread(it.0));
                let last = &mut slot.or_insert((hash, at)).into_mut().1;
                this.earlier
                    .push(Some(std::mem::replace(last, at)).filter(|&earlier| earlier != at));
            }
            this.entries.extend(entries);
        }
        Ok(this)
    }

    /// Every class file of the inputs, in input order.
    pub fn inputs(&self) -> &[Arc<Entry>] {
        &self.entries[..self.input_entries]
    }

    /// The elements of the class path that could not be read.
    pub fn skipped(&self) -> &[Error] {
        &self.skipped
    }

    /// The class file that a loader finds for a name.
    pub fn find(&self, name: &[u8], scope: Scope) -> Option<Arc<Entry>> {
        let listed = self.listed(name, scope).min_by_key(|entry| precedence(entry));
        let mut before = self.directories.iter().take_while(|(position, _)| {
            listed.is_none_or(|entry| *position < entry.container.position)
        });
        let in_directory = before.find_map(|(position, root)| find_file(root, *position, name));
        in_directory.map(Arc::new).or_else(|| listed.cloned())
    }

    /// The class file that each directory and archive has for a name, in the order of search.
    pub fn copies(&self, name: &[u8], scope: Scope) -> Vec<Arc<Entry>> {
        let files = self.directories.iter().filter_map(|(at, root)| find_file(root, *at, name));
        let mut copies: Vec<_> =
            self.listed(name, scope).cloned().chain(files.map(Arc::new)).collect();
        copies.sort_by_key(|entry| precedence(entry));
        copies.dedup_by_key(|entry| entry.container);
        copies
    }

    /// Of an entry that is repeated in an archive a JVM takes the last, which comes first here.
    fn listed(&self, name: &[u8], scope: Scope) -> impl Iterator<Item = &Arc<Entry>> {
        let hash = hash(name);
        let last = self.last.find(spread(hash), |it| it.0 == hash).map(|it| it.1);
        let alike = std::iter::successors(last, |&at| self.earlier[at as usize]);
        let alike = alike.map(|at| &self.entries[at as usize]);
        alike.filter(move |entry| *entry.name == *name && scope.sees(entry))
    }

    /// The scope in which a JVM would use an entry. That is the scope of `release` if it can be,
    /// and otherwise that of the release for which the entry is the copy.
    pub fn scope_of(&self, entry: &Entry, release: Release) -> Scope {
        let scope = Scope { application: entry.container.application, ..Scope::of(release) };
        let superseded = || {
            let chosen = self.find(&entry.name, scope);
            chosen.is_some_and(|it| it.container == entry.container && it.copy_for > entry.copy_for)
        };
        if scope.sees(entry) && !(entry.container.multi_release && superseded()) {
            return scope;
        }
        Scope { release: entry.copy_for.unwrap_or(Release(8)), every_copy: true, ..scope }
    }
}

/// The table takes a hash's top bits as well as its bottom ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn precedence(entry: &Entry) -> impl Ord + use<> {
    let Container { application, position, .. } = entry.container;
    (application.is_none(), position, Reverse(entry.copy_for))
}

fn find_file(root: &Arc<Path>, position: Position, name: &[u8]) -> Option<Entry> {
    let name = Text::from(name);
    let path = name.to_string_lossy() + ".class";
    // A name from a class file must not lead out of the directory.
    let inside = Path::new(&path).components().all(|part| matches!(part, Component::Normal(_)));
    let file = Some(root.join(&path)).filter(|file| inside && file.is_file())?;
    Some(Entry {
        input: root.clone(),
        path: path.into(),
        name,
        system: false,
        copy_for: None,
        container: Container { position, ..Container::default() },
        content: Content::File(file),
    })
}

/// The jars that `dir/*` stands for, by name; any other path stands for itself.
pub(super) fn expand(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if path.file_name().is_none_or(|name| name != "*") {
        return Ok(vec![path.to_owned()]);
    }
    let list = || -> Result<Vec<PathBuf>, Problem> {
        let files = fs::read_dir(path.with_file_name("."))?;
        files.map(|file| Ok(path.with_file_name(file?.file_name()))).collect()
    };
    let mut jars = list().map_err(|problem| problem.at(path))?;
    jars.retain(|jar| has_extension(jar, "jar"));
    jars.sort();
    Ok(jars)
}
