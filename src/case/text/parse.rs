//! Reads a case, and checks that its parts fit together.

use std::str::FromStr;

use super::{DELEGATIONS, QUIRKS, STORAGES, VERSION};
use crate::case::{Call, Case, ClassEntry, Intent, Loader, LoaderId, Quirk, Request, Step};
use crate::classfile::model::Source;
use crate::classfile::text::{Parsed, Parser, SyntaxError};
use crate::rules::Rule;

/// The most calls of a [`Step::Threads`]. A trace numbers its threads with a byte.
const MAX_THREADS: usize = u8::MAX as usize;

/// Reads a case file. Its classes can be assembled, and every loader that it names exists.
impl FromStr for Case {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Case, SyntaxError> {
        let mut parser = Parser::new(text);
        parser.skip_separators();
        let first = format_args!("`classcheck {VERSION}`, with which a case starts");
        parser.require(parser.at("classcheck").then_some(()), first)?;
        let known = (parser.word().parse() == Ok(VERSION)).then_some(());
        parser.require(known, format_args!("{VERSION}, the only known version of the format"))?;

        let mut draft = Draft::default();
        parser.statements(|parser| draft.statement(parser))?;
        parser.finish()?;
        let Draft { case, about, mentions } = draft;
        match mentions.iter().find(|&&(id, _)| case.loader(id).is_none()) {
            Some((id, at)) => {
                Err(parser.error_at(*at, format_args!("the case has no loader {id}")))
            }
            None => Ok(Case { about: about.join("\n"), ..case }),
        }
    }
}

#[derive(Default)]
struct Draft {
    case: Case,
    about: Vec<String>,
    /// Each user-defined loader that is named, and where. It may be declared later.
    mentions: Vec<(LoaderId, usize)>,
}

impl Draft {
    fn statement(&mut self, parser: &mut Parser) -> Parsed {
        if parser.eat("about") {
            self.about.push(match parser.at_quoted() {
                true => parser.name()?.to_string_lossy(),
                false => parser.rest_of_line().into(),
            });
        } else if parser.at("intent") {
            if self.case.intent != Intent::Unstated {
                return Err(parser.error_at(parser.position(), "a case has only one intent"));
            }
            parser.advance();
            self.case.intent = intent(parser)?;
        } else if parser.eat("real-platform") {
            self.case.real_platform = true;
        } else if parser.eat("loader") {
            let loader = self.loader(parser)?;
            self.case.loaders.push(loader);
        } else if parser.at("class") || parser.at("bytes") {
            let class = self.class(parser)?;
            self.case.classes.push(class);
        } else {
            let step = self.step(parser)?;
            self.case.steps.push(step);
        }
        Ok(())
    }

    /// Reads the name of a loader that `allowed` accepts.
    fn id(
        &mut self,
        parser: &mut Parser,
        allowed: impl Fn(LoaderId) -> bool,
        what: &str,
    ) -> Parsed<LoaderId> {
        let position = parser.position();
        let id = parser.require(loader_id(parser.word()).filter(|&id| allowed(id)), what)?;
        self.mentions.extend(id.user_index().map(|_| (id, position)));
        Ok(id)
    }

    fn any_id(&mut self, parser: &mut Parser) -> Parsed<LoaderId> {
        self.id(parser, |_| true, "`bootstrap`, `platform`, `app` or a loader such as `L1`")
    }

    fn user_id(&mut self, parser: &mut Parser) -> Parsed<LoaderId> {
        self.id(parser, |id| id > LoaderId::APP, "a user-defined loader such as `L1`")
    }

    fn loader(&mut self, parser: &mut Parser) -> Parsed<Loader> {
        if self.case.loaders.len() == LoaderId::MAX_USER {
            let message = format_args!("a case is limited to {} loaders", LoaderId::MAX_USER);
            return Err(parser.error_at(parser.position(), message));
        }
        let this = LoaderId::user(self.case.loaders.len());
        self.id(parser, |id| id == this, &format!("`{this}`, as loaders are numbered in order"))?;
        let mut loader = Loader::new(LoaderId::APP);
        while parser.more() && !parser.at("{") {
            if parser.eat("parent") {
                let what = "`bootstrap`, `platform`, `app` or an earlier loader";
                loader.parent = self.id(parser, |id| id < this, what)?;
            } else if let Some(delegation) = parser.one_of(DELEGATIONS) {
                loader.delegation = delegation;
            } else if let Some(storage) = parser.one_of(STORAGES) {
                loader.storage = storage;
            } else {
                return Err(parser.expected("`parent`, `child-first`, `directory`, `jar` or `{`"));
            }
        }
        if parser.more() {
            parser.block(|parser| self.loader_statement(parser, &mut loader))?;
        }
        Ok(loader)
    }

    fn loader_statement(&mut self, parser: &mut Parser, loader: &mut Loader) -> Parsed {
        if parser.eat("import") {
            let package = parser.name()?;
            parser.expect("from")?;
            loader.imports.push((package, self.user_id(parser)?));
        } else if parser.eat("quirk") {
            let name = parser.name()?;
            let quirk = match parser.eat("answer") {
                true => Quirk::Answer(parser.name()?),
                false => parser.one_of(QUIRKS).ok_or_else(|| {
                    parser.expected("`null`, `throw`, `throw-once`, `define-twice` or `answer`")
                })?,
            };
            loader.quirks.push((name, quirk));
        } else {
            return Err(parser.expected("`import`, `quirk` or `}`"));
        }
        Ok(())
    }

    fn class(&mut self, parser: &mut Parser) -> Parsed<ClassEntry> {
        let position = parser.position();
        let (mut name, mut loaders, mut late) = (None, None, false);
        let source = parser.source(|parser| {
            if parser.eat("as") {
                name = Some(parser.name()?);
            } else if parser.eat("late") {
                late = true;
            } else if parser.eat("in") {
                loaders = Some(self.finders(parser)?);
            } else {
                return Ok(false);
            }
            Ok(true)
        })?;
        if let Source::Model(class) = &source {
            class.to_bytes().map_err(|error| parser.error_at(position, error))?;
            name = name.or(class.name().cloned());
        }
        let unnamed = || parser.error_at(position, "expected `as NAME`, to find this class by");
        let loaders = loaders.unwrap_or(vec![LoaderId::APP]);
        Ok(ClassEntry { name: name.ok_or_else(unnamed)?, loaders, late, source })
    }

    /// The loaders that find a class.
    fn finders(&mut self, parser: &mut Parser) -> Parsed<Vec<LoaderId>> {
        let mut loaders = Vec::new();
        if !parser.eat("none") {
            while loaders.is_empty() || loader_id(parser.word()).is_some() {
                let what = "`app` or a user-defined loader such as `L1`";
                loaders.push(self.id(parser, |id| id >= LoaderId::APP, what)?);
            }
        }
        Ok(loaders)
    }

    fn step(&mut self, parser: &mut Parser) -> Parsed<Step> {
        let simple = parser.one_of::<fn(Request) -> Step>(&[
            ("load", Step::Load),
            ("link", Step::Link),
            ("init", Step::Init),
            ("define", Step::Define),
            ("supply", Step::Supply),
        ]);
        Ok(if let Some(step) = simple {
            step(self.request(parser)?)
        } else if parser.eat("call") {
            Step::Call(self.call(parser)?)
        } else if parser.eat("same") {
            Step::Same(self.request(parser)?, self.request(parser)?)
        } else if parser.eat("context") {
            Step::Context(self.any_id(parser)?)
        } else if parser.eat("renew") {
            Step::Renew(self.user_id(parser)?)
        } else if parser.eat("threads") {
            let mut calls = Vec::new();
            while parser.more() {
                if calls.len() == MAX_THREADS {
                    let message = format_args!("a step is limited to {MAX_THREADS} threads");
                    return Err(parser.error_at(parser.position(), message));
                }
                calls.push(self.call(parser)?);
            }
            Step::Threads(calls)
        } else {
            let what = "`about`, `intent`, `loader`, `class`, or a step such as `load` or `call`";
            return Err(parser.expected(what));
        })
    }

    /// `@L1`, or the application loader if nothing of the kind follows.
    fn initiator(&mut self, parser: &mut Parser) -> Parsed<LoaderId> {
        if parser.eat("@") { self.any_id(parser) } else { Ok(LoaderId::APP) }
    }

    fn request(&mut self, parser: &mut Parser) -> Parsed<Request> {
        Ok(Request { name: parser.name()?, loader: self.initiator(parser)? })
    }

    fn call(&mut self, parser: &mut Parser) -> Parsed<Call> {
        let (name, method) = match parser.word().split_once('.') {
            Some((class, method)) => {
                let joined = (!method.contains('(')).then(|| (class.into(), method.into()));
                parser.require(joined, "a method without its descriptor, such as `p/A.f`")?
            }
            None => (parser.name()?, parser.name()?),
        };
        Ok(Call { class: Request { name, loader: self.initiator(parser)? }, method })
    }
}

fn intent(parser: &mut Parser) -> Parsed<Intent> {
    let plain = [("well-formed", Intent::WellFormed), ("valid", Intent::Valid)];
    if let Some(intent) = parser.one_of(&plain) {
        return Ok(intent);
    }
    let side =
        parser.one_of::<fn(Rule) -> Intent>(&[("shows", Intent::Shows), ("twin", Intent::Twin)]);
    let side = side.ok_or_else(|| parser.expected("`shows`, `twin`, `valid` or `well-formed`"))?;
    let rule = Rule::from_id(&parser.word().to_ascii_lowercase());
    parser.require(rule, "a rule that `classcheck rules` lists").map(side)
}

fn loader_id(word: &str) -> Option<LoaderId> {
    let built_in = [LoaderId::BOOTSTRAP, LoaderId::PLATFORM, LoaderId::APP];
    match word.strip_prefix(['L', 'l']) {
        Some(number) => {
            let index = number.parse::<usize>().ok()?.checked_sub(1)?;
            (index < LoaderId::MAX_USER).then(|| LoaderId::user(index))
        }
        None => built_in.into_iter().find(|id| id.to_string().eq_ignore_ascii_case(word)),
    }
}
