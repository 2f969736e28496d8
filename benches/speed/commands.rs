//! The other commands and the library, each on a small input and on ten times as much.

use std::fs;
use std::hint::black_box;
use std::time::Instant;

use arbitrary::Unstructured;
use classcheck::internal::oracle;
use classcheck::{Cases, Generated, MalformedClasses, Release, ValidClasses};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::measure::Usage;
use crate::{Bench, support};

/// A title, the smaller size, and the arguments with `N` for the size and `JAVA` for a JVM.
const COMMANDS: &[(&str, usize, &str)] = &[
    ("gen, cases", 2000, "gen --seed 1 --cases N"),
    ("export, cases", 500, "export --seed 1 --cases N --out kit-N"),
    ("asm, methods", 2000, "asm N.txt"),
    ("dis, methods", 2000, "dis N.class"),
    ("run, methods", 2000, "run N.case"),
    ("shrink, methods", 200, "shrink N-false.case"),
    ("check --tool cp, cases", 2000, "check --seed 1 --cases N --tool 'cp {in} {out}'"),
    (
        "check --launcher, cases",
        50,
        "check --seed 1 --cases N --launcher 'JAVA -cp {classpath} {main}'",
    ),
];

impl Bench {
    pub fn commands(&self) {
        let java = support::tool(crate::RELEASE, "java");
        for &(title, small, arguments) in COMMANDS {
            for size in [small, 10 * small] {
                self.write_inputs(size);
                let arguments = arguments.replace('N', &size.to_string());
                let arguments = arguments.replace("JAVA", java.to_str().unwrap());
                let usage = Usage::of(self.classcheck("").args(shlex::split(&arguments).unwrap()));
                println!("  {title:<24} {size:>6} {usage}");
            }
        }
        for jars in [&support::JARS[..1], &support::JARS[..]] {
            let paths = jars.iter().map(|name| support::jar(name));
            let usage = Usage::of(self.classcheck("verify --resolve").args(paths));
            println!("  {:<24} {:>6} {usage}", "verify --resolve, jars", jars.len());
        }
    }

    /// A class with so many methods; a case that calls the last; and one that claims too much.
    fn write_inputs(&self, methods: usize) {
        let body = "iload_0, invokestatic classcheck/Probe.log(I)V, return";
        let method = |at| format!("  method static m{at}(I)V stack 1 locals 1 {{ {body} }}\n");
        let methods_text = String::from_iter((0..methods).map(method));
        let class = |last| {
            format!(
                "class A {{\n{methods_text}method static f()V stack 1 locals 0 {{ {last} }} }}\n"
            )
        };
        let case = |last| format!("classcheck 1\nintent valid\n{}call A.f\n", class(last));
        for (suffix, text) in
            [(".txt", class("return")), (".case", case("return")), ("-false.case", case("pop"))]
        {
            fs::write(self.directory.path().join(format!("{methods}{suffix}")), text).unwrap();
        }
    }
}

pub fn library(_: &Bench) {
    fn draw(strategy: impl Strategy) -> impl FnMut() {
        let mut runner = TestRunner::deterministic();
        move || _ = black_box(strategy.new_tree(&mut runner).unwrap().current())
    }
    rate("Cases", draw(Cases::default()));
    rate("ValidClasses", draw(ValidClasses::default()));
    rate("MalformedClasses", draw(MalformedClasses::default()));
    let mut bytes = [0; 512];
    rate("the fuzz target `cases`", || {
        fastrand::fill(&mut bytes);
        let case: Generated = Unstructured::new(&bytes).arbitrary().unwrap();
        black_box(oracle::check_reference(&case, Release::LATEST).is_ok());
    });
}

fn rate(title: &str, mut once: impl FnMut()) {
    const RUNS: u32 = 20_000;
    let started = Instant::now();
    (0..RUNS).for_each(|_| once());
    let rate = f64::from(RUNS) / started.elapsed().as_secs_f64();
    println!("  {title:<28} {rate:>7.0} a second on one core");
}
