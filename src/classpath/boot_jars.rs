//! The platform of Java 8: `rt.jar`, its siblings, and the extensions.

use std::ops::Range;
use std::path::Path;

use foldhash::HashMap;

use super::Error;
use super::content::{Content, Files, Region, unzip};
use super::element::is_class;
use super::search::expand;
use crate::classfile::{Text, descriptor};

const JARS: [&str; 6] = ["rt.jar", "jsse.jar", "jce.jar", "charsets.jar", "jfr.jar", "ext/*"];

/// Indexed only by package, since most runs need a few dozen of its 25,000 classes.
#[derive(Debug, Default)]
pub(super) struct BootJars {
    jars: Vec<Files>,
    /// The jar and the range of each run of a package's classes, in the order of search.
    packages: HashMap<Text, Vec<(usize, Range<usize>)>>,
}

impl BootJars {
    pub fn beside(rt_jar: &Path) -> Result<BootJars, Error> {
        let mut this = BootJars::default();
        // Not every JDK has them all.
        let paths = JARS.iter().flat_map(|jar| expand(&rt_jar.with_file_name(jar))).flatten();
        for path in paths.filter(|path| path.exists()) {
            let files = Region::map(&path).and_then(|jar| unzip(&jar, is_class));
            this.add(files.map_err(|problem| problem.at(&path))?);
        }
        Ok(this)
    }

    fn add(&mut self, files: Files) {
        fn package((path, _): &(String, Content)) -> &[u8] {
            descriptor::package(path.as_bytes())
        }
        let mut start = 0;
        for run in files.chunk_by(|a, b| package(a) == package(b)) {
            let runs = self.packages.entry(package(&run[0]).into()).or_default();
            runs.push((self.jars.len(), start..start + run.len()));
            start += run.len();
        }
        self.jars.push(files);
    }

    pub fn packages(&self) -> impl Iterator<Item = &Text> {
        self.packages.keys()
    }

    pub fn find(&self, name: &[u8]) -> Option<&Content> {
        let wanted = [name, b".class"].concat();
        let runs = self.packages.get(descriptor::package(name))?;
        let mut files = runs.iter().flat_map(|(jar, run)| &self.jars[*jar][run.clone()]);
        files.find(|(path, _)| path.as_bytes() == wanted).map(|(_, content)| content)
    }
}
