//! What a jar's manifest says about finding classes (JAR File Specification).

use std::path::PathBuf;

use super::{MAX_MANIFEST_SIZE, Problem};

/// The main attributes that matter here.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Manifest {
    pub multi_release: bool,
    /// The local files of `Class-Path`, absolute or relative to the jar's directory.
    pub class_path: Vec<PathBuf>,
}

impl Manifest {
    pub const PATH: &str = "META-INF/MANIFEST.MF";

    pub fn parse(bytes: &[u8]) -> Result<Manifest, Problem> {
        let mut manifest = Manifest::default();
        for header in main_headers(bytes)? {
            let header = String::from_utf8_lossy(&header);
            let Some((name, value)) = header.split_once(':') else { continue };
            if name.eq_ignore_ascii_case("Multi-Release") {
                manifest.multi_release = value.trim().eq_ignore_ascii_case("true");
            } else if name.eq_ignore_ascii_case("Class-Path") {
                manifest.class_path = value.split_ascii_whitespace().filter_map(local).collect();
            }
        }
        Ok(manifest)
    }
}

/// Joins continued lines as bytes, because a line may end in the middle of a character.
fn main_headers(bytes: &[u8]) -> Result<Vec<Vec<u8>>, Problem> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let lines = bytes
        .split(|&byte| byte == b'\n')
        .flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'));
    let (mut headers, mut size) = (Vec::<Vec<u8>>::new(), 0);
    for line in lines.take_while(|line| !line.is_empty()) {
        size += line.len() + 1;
        if size > MAX_MANIFEST_SIZE {
            return Err(Problem::ManifestSize);
        }
        match (line.strip_prefix(b" "), headers.last_mut()) {
            (Some(rest), Some(header)) => header.extend(rest),
            _ => headers.push(line.to_vec()),
        }
    }
    Ok(headers)
}

/// The path of a URL, unless it has a host or a scheme other than `file`.
fn local(url: &str) -> Option<PathBuf> {
    let path = match url.split_once(':') {
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") => path,
        Some((scheme, _)) if !scheme.contains('/') => return None,
        _ => url,
    };
    let path = match path.strip_prefix("//") {
        Some(path) => Some(path).filter(|path| path.starts_with('/'))?,
        None => path,
    };
    let mut pieces = path.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.as_bytes());
    }
    String::from_utf8(bytes).ok().map(PathBuf::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_continue_and_only_local_files_count() {
        let manifest = Manifest::parse(
            b"class-path: a%20b.jar \xc3\r\n \xa9.jar other:x.jar file:///c.jar\r\n\
              MULTI-RELEASE: TRUE\r\n\r\nName: x\r\nClass-Path: d.jar\r\n",
        );
        let class_path = ["a b.jar", "é.jar", "/c.jar"].map(PathBuf::from).into();
        assert_eq!(manifest, Ok(Manifest { multi_release: true, class_path }));
    }

    #[test]
    fn only_the_main_section_has_a_limit() {
        let lines = "a\n".repeat(MAX_MANIFEST_SIZE);
        assert_eq!(Manifest::parse(lines.as_bytes()), Err(Problem::ManifestSize));
        assert_eq!(Manifest::parse(format!("a\n\n{lines}").as_bytes()), Ok(Manifest::default()));
    }
}
