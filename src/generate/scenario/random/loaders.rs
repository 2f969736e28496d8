//! Draws the graph of loaders.

use super::Draw;
use super::names::{PACKAGES, exported};
use super::swarm::{HALF, RARELY, SOMETIMES, Topology, USUALLY};
use crate::case::{Delegation, Loader, LoaderId, Quirk, Storage};
use crate::classfile::Text;

pub const MAX_LOADERS: usize = 3;

impl Draw<'_, '_> {
    pub fn loaders(&mut self) {
        if self.swarm.topology == Topology::Flat {
            return;
        }
        self.span(Self::loader);
        let more = if self.swarm.topology == Topology::Mesh { USUALLY } else { HALF };
        self.repeat(more, MAX_LOADERS - 1, Self::loader);
        if self.swarm.topology == Topology::Mesh {
            (0..self.world.loaders.len()).for_each(|at| self.span(|draw| draw.imports(at)));
        }
    }

    fn loader(&mut self) {
        let topology = self.swarm.topology;
        let nested = if topology == Topology::Mesh { SOMETIMES } else { 20 };
        let parent = match self.world.loaders.len() {
            count @ 1.. if self.odds(nested) => {
                LoaderId::user(count - 1 - self.choices.index(count))
            }
            _ if self.odds(RARELY) => {
                *self.choices.pick(&[LoaderId::BOOTSTRAP, LoaderId::PLATFORM])
            }
            _ => LoaderId::APP,
        };
        let mut loader = Loader::new(parent);
        let child_first = match topology {
            Topology::Flat | Topology::ParentFirst => 0,
            Topology::ChildFirst => 28,
            Topology::Mesh => HALF,
        };
        if self.odds(child_first) {
            loader.delegation = Delegation::ChildFirst;
        }
        // Files cost a real JVM far more than byte arrays do.
        let storage = self.choices.weighted(&[98, 1, 1]);
        loader.storage = [Storage::Memory, Storage::Directory, Storage::Jar][storage];
        self.world.add_loader(loader);
    }

    fn imports(&mut self, importer: usize) {
        let count = self.world.loaders.len();
        for package in (0..count).filter(|&other| other != importer) {
            let exporter = if self.odds(RARELY) { self.choices.index(count) } else { package };
            // A request then moves to an earlier loader or leaves the mesh, so it ends.
            let ends =
                exporter < importer || self.world.loaders[exporter].parent.user_index().is_none();
            if exporter != importer && ends && self.odds(28) {
                let import = (Text::literal(PACKAGES[exported(package)]), LoaderId::user(exporter));
                self.world.loaders[importer].imports.push(import);
            }
        }
    }

    /// The application loader or a user-defined one.
    pub fn any_loader(&mut self) -> LoaderId {
        match self.choices.index(self.world.loaders.len() + 1) {
            0 => LoaderId::APP,
            number => LoaderId::user(number - 1),
        }
    }

    pub fn quirks(&mut self) {
        self.repeat(self.swarm.quirks, 2, |draw| {
            let at = draw.choices.index(draw.world.loaders.len());
            let subject = draw.choices.pick(&draw.world.types);
            let other = draw.choices.pick(&draw.world.types);
            let quirk = match draw.choices.index(5) {
                0 => Quirk::Null,
                1 => Quirk::Throw,
                2 if other.name != subject.name => Quirk::Answer(Text::literal(other.name)),
                3 if subject.loaders.contains(&LoaderId::user(at)) && !subject.late => {
                    Quirk::DefineTwice
                }
                _ => Quirk::ThrowOnce,
            };
            let (name, quirks) = (Text::literal(subject.name), &mut draw.world.loaders[at].quirks);
            if quirks.iter().all(|(known, _)| *known != name) {
                quirks.push((name, quirk));
            }
        });
    }
}
