//! A folder of cases as `cargo test` tests with [insta] snapshots.

use std::fs;
use std::path::PathBuf;
use std::slice;
use std::sync::Arc;

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use walkdir::WalkDir;

use crate::campaign::Check;
use crate::case::{Case, End, text};
use crate::oracle;
use crate::report::runs::{Reasons, Runs};
use crate::rules::{Dialect, Release};
use crate::runtime;
use crate::target::Target;

/// Makes a [`Corpus`](crate::Corpus) of a folder of cases and a folder for their
/// snapshots, both relative to the calling package. Call it in a test target with `harness = false`.
///
/// ```
/// classcheck::corpus!("corpus/init", "snapshots/init").test();
/// ```
#[macro_export]
macro_rules! corpus {
    ($cases:expr, $snapshots:expr) => {
        $crate::Corpus {
            cases: ::std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join($cases),
            snapshots: ::std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join($snapshots),
            // Expanded here, so that insta sees the caller's workspace and file.
            assert: |name, text| $crate::internal::insta::assert_snapshot!(name, text),
        }
    };
}

/// Case files, each of which is one test.
///
/// ```
/// let corpus: classcheck::Corpus = classcheck::corpus!("corpus/init", "snapshots/init");
/// corpus.test();
/// ```
#[derive(Clone, Debug)]
pub struct Corpus {
    /// The folder under which the `.case` files are.
    #[doc(hidden)]
    pub cases: PathBuf,
    /// The folder under which each has its snapshot, at the same path.
    #[doc(hidden)]
    pub snapshots: PathBuf,
    #[doc(hidden)]
    pub assert: fn(&str, &str),
}

impl Corpus {
    /// Runs the tests and exits. Each case must meet its intent, and its permitted traces must
    /// match its snapshot.
    ///
    /// ```
    /// classcheck::corpus!("corpus/init", "snapshots/init").test();
    /// ```
    pub fn test(self) -> ! {
        self.run(|_, case| specified(case).map(Some), [])
    }

    /// The same, and a target must give one of those traces. A case that it skips is ignored.
    ///
    /// ```
    /// # use classcheck::Reference as MyVm;
    /// classcheck::corpus!("corpus/init", "snapshots/init").test_on(MyVm::default);
    /// ```
    pub fn test_on<T: Target + 'static>(self, make: impl Fn() -> T + Send + Sync + 'static) -> ! {
        let snapshot = move |_: &str, case: &Case| {
            let summary = Check::default().run_on(Some(slice::from_ref(case)), &make)?;
            match (summary.findings.first(), summary.counts.inconclusive.keys().next()) {
                (Some(finding), _) => Err(finding.into()),
                (None, Some(why)) => Err(why.into()),
                (None, None) if summary.verdicts().skipped > 0 => Ok(None),
                (None, None) => specified(case).map(Some),
            }
        };
        self.run(snapshot, [])
    }

    /// Runs the tests with snapshots of your own making, and any other tests, and exits. `snapshot`
    /// is given each case's name, and gives `None` to have the case ignored.
    #[doc(hidden)]
    pub fn run(
        self,
        snapshot: impl Fn(&str, &Case) -> Result<Option<String>, Failed> + Send + Sync + 'static,
        others: impl IntoIterator<Item = Trial>,
    ) -> ! {
        let (names, shared) = (self.names(), Arc::new((self, snapshot)));
        let trial = |name: String| {
            let shared = shared.clone();
            Trial::ignorable_test(name.clone(), move || {
                let (corpus, snapshot) = &*shared;
                let text = snapshot(&name, &corpus.read(&name)?)?;
                Ok(text.map_or(Completion::ignored(), |text| corpus.compare(&name, &text)))
            })
        };
        let trials = match names {
            Ok(names) => names.into_iter().map(trial).collect(),
            Err(error) => vec![Trial::test("the_folder_holds_cases", || Err(error))],
        };
        libtest_mimic::run(&Arguments::from_args(), trials.into_iter().chain(others).collect())
            .exit()
    }

    /// The path of each case under the folder, with `/` between its parts. There is at least one.
    #[doc(hidden)]
    pub fn names(&self) -> Result<Vec<String>, Failed> {
        let mut names = Vec::new();
        for entry in WalkDir::new(&self.cases).follow_links(true).sort_by_file_name() {
            let path = entry?.into_path();
            if text::is_case_file(&path) {
                let parts = path.strip_prefix(&self.cases)?.iter().map(|it| it.to_string_lossy());
                names.push(Vec::from_iter(parts).join("/"));
            }
        }
        match names.is_empty() {
            true => Err(format!("{} holds no .case file", self.cases.display()).into()),
            false => Ok(names),
        }
    }

    /// Reads the case of a name.
    #[doc(hidden)]
    pub fn read(&self, name: &str) -> Result<Case, Failed> {
        let failed = |error: &dyn std::error::Error| format!("{name}: {error}");
        let text = fs::read_to_string(self.cases.join(name)).map_err(|it| failed(&it))?;
        Ok(text.parse::<Case>().map_err(|it| failed(&it))?)
    }

    fn compare(&self, name: &str, text: &str) -> Completion {
        let path = self.snapshots.join(name);
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(path.parent().unwrap_or(&path));
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings
            .bind(|| (self.assert)(&path.file_stem().unwrap_or_default().to_string_lossy(), text));
        Completion::Completed
    }
}

/// The usual snapshot of a case, if it meets its intent: what the latest specification permits.
pub fn specified(case: &Case) -> Result<String, Failed> {
    match oracle::check_reference(case, Release::LATEST)?.trace.end {
        End::Finished => traces(case, Dialect::default()),
        end => Err(end.into()),
    }
}

/// The traces that a dialect permits, each with the rules that it breaks.
pub fn traces(case: &Case, dialect: Dialect) -> Result<String, Failed> {
    let runs = &runtime::permitted(&case.assemble()?, dialect);
    Ok(Runs { case, runs, reasons: Reasons::Broken }.to_string())
}
