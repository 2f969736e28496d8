//! JDK images that are made to cost far more than their size.

use crate::fixture::*;

const DAMAGED: &str = "the JDK image is damaged";

/// The parts of an image. Every string and location is known by its offset.
struct Image {
    strings: Vec<u8>,
    locations: Vec<u8>,
    data: Vec<u8>,
    /// The path and the location of each file.
    files: Vec<(String, u32)>,
}

impl Image {
    fn new() -> Image {
        Image { strings: vec![0], locations: Vec::new(), data: Vec::new(), files: Vec::new() }
    }

    /// Adds a file by its module, directory, base name and extension, and gives its location.
    fn add(&mut self, parts: [&str; 4], contents: &[u8]) -> u32 {
        let location = self.locations.len() as u32;
        let strings = parts.map(|part| {
            self.strings.extend(part.bytes().chain([0]));
            self.strings.len() - part.len() - 1
        });
        let values = strings.into_iter().chain([self.data.len(), 0, contents.len()]);
        for (kind, value) in (1..).zip(values) {
            self.locations.push(kind << 3 | 3);
            self.locations.extend((value as u32).to_be_bytes());
        }
        self.locations.push(0);
        self.data.extend(contents);
        let marked = ["/", "/", "/", "."].into_iter().zip(parts).filter(|(_, it)| !it.is_empty());
        self.files.push((marked.flat_map(<[_; 2]>::from).collect(), location));
        location
    }

    /// With `slots` for so few files, none shares its hash. The other slots repeat the first file.
    fn bytes(&self, slots: usize) -> Vec<u8> {
        const MULTIPLIER: u32 = 0x0100_0193;
        let (mut redirects, mut offsets) = (vec![0; slots], vec![self.files[0].1; slots]);
        for (slot, (path, location)) in self.files.iter().enumerate() {
            let step = |hash: u32, byte| hash.wrapping_mul(MULTIPLIER) ^ u32::from(byte);
            let hash = path.bytes().fold(MULTIPLIER, step) & 0x7fff_ffff;
            (redirects[hash as usize % slots], offsets[slot]) = (!slot as u32, *location);
        }
        let sizes = [self.files.len(), slots, self.locations.len(), self.strings.len()];
        let header = [0xcafe_dada, 1 << 16, 0].into_iter().chain(sizes.map(|size| size as u32));
        let tables = header.chain(redirects).chain(offsets).flat_map(u32::to_le_bytes).collect();
        [&tables, &self.locations, &self.strings, &self.data].map(Vec::as_slice).concat()
    }
}

fn as_input(image: Vec<u8>) -> Report {
    Fixture::new().with("modules", image).text(&["modules"])
}

/// Verifies a class against an image that lists `java.base`, as declared, so many times.
fn as_platform(declaration: &[u8], times: usize) -> Report {
    let mut image = Image::new();
    image.add(
        ["java.base", "java/lang", "Object", "class"],
        &class("java/lang/Object extends none"),
    );
    image.add(["java.base", "", "module-info", "class"], declaration);
    let directory = image.add(["modules", "", "java.base", ""], &[]);
    image.add(["", "", "modules", ""], &directory.to_le_bytes().repeat(times));
    let fixture = Fixture::new().with("jdk/lib/modules", image.bytes(1009));
    fixture.with("A.class", class("A")).text(&["A.class"])
}

/// A module that exports `java/lang`, and uses a service with a long name so many times.
fn declaration(name: &str, uses: usize) -> Vec<u8> {
    let (service, uses) = ("s".repeat(60_000), "#1,".repeat(uses));
    assemble(&format!(
        "class module module-info extends none version 53 {{
           pool {{ class {service} }}
           attribute Module modulename \"{name}\" 0 none {{}} {{ packagename java/lang 0 {{}} }} {{}} {{ {uses} }} {{}}
         }}"
    ))
}

#[test]
fn paths_may_not_be_longer_than_their_image() {
    let mut image = Image::new();
    let package = "p".repeat(1000);
    image.add(["", &package, "A", "class"], &class(&format!("{package}/A")));
    assert_eq!(as_input(image.bytes(1)).status, 0);
    as_input(image.bytes(1000)).assert_error(DAMAGED);
}

#[test]
fn entries_that_share_their_data_each_count_against_the_limit() {
    let mut image = Image::new();
    image.add(["m", "", "A", "class"], &vec![0; 5 << 20]);
    as_input(image.bytes(1000)).assert_error("limit of 4 GiB");
}

#[test]
fn a_location_may_not_go_on_and_on() {
    let mut image = Image::new();
    image.add(["m", "", "A", "class"], &class("A"));
    image.locations.splice(..0, [1 << 3, 0].repeat(1000));
    as_input(image.bytes(1)).assert_error(DAMAGED);
}

#[test]
fn a_declaration_is_read_for_one_module_only() {
    assert_eq!(as_platform(&declaration("java.base", 1), 1).status, 0);
    as_platform(&declaration("java.base", 1), 2).assert_error(DAMAGED);
    as_platform(&declaration("java.other", 1), 1).assert_error(DAMAGED);
}

#[test]
fn a_declaration_may_not_repeat_a_long_name_without_end() {
    as_platform(&declaration("java.base", 1000), 1).assert_error(DAMAGED);
}
