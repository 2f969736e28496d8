//! A campaign's progress on standard error, which stays hidden unless that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::campaign::Progress;

/// Dropping it clears the line.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(cases: Option<u64>) -> Bar {
        let template = match cases {
            Some(_) => "{msg} {wide_bar} {human_pos}/{human_len} {eta}",
            None => "{msg} {human_pos} {elapsed}",
        };
        let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
        let bar = ProgressBar::new(cases.unwrap_or(0)).with_message("cases").with_style(style);
        Bar(bar.with_finish(ProgressFinish::AndClear))
    }

    pub fn show(&self, progress: Progress) {
        match progress {
            Progress::Ran(cases) => self.0.inc(cases),
            Progress::Shrinking(faults) => {
                self.0.set_message("shrinking");
                self.0.set_length(faults);
                self.0.reset();
            }
            Progress::Shrunk => self.0.inc(1),
        }
    }
}
