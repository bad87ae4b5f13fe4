//! The parser of the rule language, which docs/rule-language.md describes.

use crate::storage::{Problem, Source};
use crate::vocabulary::{Desire, Emotion, Term, Trait, VariantArray, named, suggestion};
use std::ops::Range;

const NESTING_LIMIT: usize = 16;
const CLAUSE_LIMIT: usize = 12;
const DEPENDENCIES: [&str; 11] =
    ["ptrans", "atrans", "mtrans", "mbuild", "attend", "grasp", "propel", "move", "ingest", "expel", "speak"];

named! {
    MemoryKind { Semantic, Episodic, Procedural }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Subject {
    Emotion(Emotion),
    Desire(Desire),
    Intention(Desire),
    Trait(Trait),
    Belief(MemoryKind, Term),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Clause {
    pub subject: Subject,
    pub degree: f32,
    pub negated: bool,
}

/// A fuzzy rule of deliberation. Its conclusion is an intention or a belief.
#[derive(Debug, Clone, PartialEq)]
pub struct Thought {
    pub name: String,
    pub clauses: Vec<Clause>,
    pub conclusion: Clause,
}

struct Parser<'a> {
    source: &'a Source,
    at: usize,
}

pub fn parse_thoughts(source: &Source) -> Result<Vec<Thought>, Problem> {
    let mut parser = Parser { source, at: 0 };
    std::iter::from_fn(|| (!parser.peek().0.is_empty()).then(|| parser.thought())).collect()
}

/// One belief without variables, as a scene gives it to a character.
pub fn parse_belief(source: &Source) -> Result<(MemoryKind, Term, f32), Problem> {
    let mut parser = Parser { source, at: 0 };
    match parser.clause(1.0)? {
        Clause { subject: Subject::Belief(kind, term), degree, negated: false }
            if term.variables().is_empty() && parser.peek().0.is_empty() =>
        {
            Ok((kind, term, degree))
        }
        _ => Err(source.problem(0..source.text.len(), "this is not one plain belief", "write belief(KIND, TERM): 0.9")),
    }
}

impl<'a> Parser<'a> {
    /// The next word or mark, which is empty at the end.
    fn peek(&self) -> (&'a str, Range<usize>) {
        let text: &'a str = &self.source.text;
        let mut rest = text[self.at..].trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |(_, next)| next.trim_start());
        }
        let word = rest.find(|c: char| !c.is_alphanumeric() && !"_-.?%'".contains(c)).unwrap_or(rest.len());
        let length = if word == 0 { rest.chars().next().map_or(0, char::len_utf8) } else { word };
        let start = text.len() - rest.len();
        (&rest[..length], start..start + length)
    }

    fn next(&mut self) -> (&'a str, Range<usize>) {
        let next = self.peek();
        self.at = next.1.end;
        next
    }

    fn accept(&mut self, word: &str) -> bool {
        self.peek().0.eq_ignore_ascii_case(word) && !self.next().0.is_empty()
    }

    fn unexpected(&self, wanted: &str, advice: &str) -> Problem {
        match self.peek() {
            ("", _) => self.source.problem(self.at..self.at, format!("expected {wanted}, but the text ends"), advice),
            (found, span) => self.source.problem(span, format!("expected {wanted}, but found `{found}`"), advice),
        }
    }

    fn expect(&mut self, word: &str, advice: &str) -> Result<(), Problem> {
        if self.accept(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"), advice)) }
    }

    fn word(&mut self, wanted: &str) -> Result<(&'a str, Range<usize>), Problem> {
        let is_word = self.peek().0.starts_with(|c: char| c.is_alphanumeric() || "_?-.".contains(c));
        if is_word { Ok(self.next()) } else { Err(self.unexpected(wanted, "use letters, digits, _ and -")) }
    }

    fn choice<T: std::str::FromStr + VariantArray + std::fmt::Display>(&mut self, what: &str) -> Result<T, Problem> {
        let (word, span) = self.word(what)?;
        word.parse()
            .map_err(|_| self.source.problem(span, format!("`{word}` is not {what}"), suggestion(word, T::VARIANTS)))
    }

    fn thought(&mut self) -> Result<Thought, Problem> {
        const FORM: &str = "a rule reads: rule NAME if CLAUSE and CLAUSE then CONCLUSION";
        self.expect("rule", FORM)?;
        let (name, name_span) = self.word("the rule's name")?;
        self.accept(":");
        self.expect("if", FORM)?;
        let mut clauses = vec![self.clause(0.5)?];
        while self.accept("and") {
            clauses.push(self.clause(0.5)?);
        }
        if clauses.len() > CLAUSE_LIMIT {
            return Err(self.source.problem(
                name_span,
                format!("this rule has over {CLAUSE_LIMIT} clauses"),
                "split it",
            ));
        }
        self.expect("then", FORM)?;
        let start = self.peek().1.start;
        let conclusion = self.clause(1.0)?;
        let mistake = |message: String, advice: &str| Err(self.source.problem(start..self.at, message, advice));
        let binds = |name: &&str| {
            let names = |clause: &Clause| matches!(&clause.subject, Subject::Belief(_, term) if term.variables().contains(name));
            *name != "_" && clauses.iter().any(|clause| !clause.negated && names(clause))
        };
        match &conclusion.subject {
            Subject::Belief(_, term) if let Some(free) = term.variables().into_iter().find(|name| !binds(name)) => {
                mistake(format!("no clause gives ?{free} a value"), "use the variable in a belief before `then`")
            }
            Subject::Intention(_) | Subject::Belief(..) if !conclusion.negated => {
                Ok(Thought { name: name.to_owned(), clauses, conclusion })
            }
            _ => mistake("a rule cannot conclude this".to_owned(), "conclude intention(…) or belief(…)"),
        }
    }

    fn clause(&mut self, usual_degree: f32) -> Result<Clause, Problem> {
        const KINDS: [&str; 5] = ["emotion", "desire", "intention", "trait", "belief"];
        let negated = self.accept("not");
        let (kind, span) = self.word("a clause")?;
        if !KINDS.contains(&kind) {
            return Err(self.source.problem(
                span,
                format!("`{kind}` is not a kind of clause"),
                suggestion(kind, KINDS),
            ));
        }
        self.expect("(", "a clause reads like emotion(fear): 0.6")?;
        let subject = match kind {
            "emotion" => Subject::Emotion(self.choice("an emotion")?),
            "desire" => Subject::Desire(self.choice("a desire")?),
            "intention" => Subject::Intention(self.choice("an intention")?),
            "trait" => Subject::Trait(self.choice("a trait")?),
            _ => self.belief()?,
        };
        self.expect(")", "every ( needs its ), and a degree comes after it: emotion(fear): 0.6")?;
        let degree = if self.accept(":") { self.degree()? } else { usual_degree };
        Ok(Clause { subject, degree, negated })
    }

    fn belief(&mut self) -> Result<Subject, Problem> {
        let kind = self.choice("a kind of memory")?;
        self.expect(",", "a belief reads belief(KIND, TERM)")?;
        let span = self.peek().1;
        let term = self.term(0)?;
        if kind == MemoryKind::Episodic && !DEPENDENCIES.contains(&term.name()) && !matches!(term, Term::Variable(_)) {
            let message = format!("`{}` is not a conceptual dependency", term.name());
            return Err(self.source.problem(span, message, suggestion(term.name(), DEPENDENCIES)));
        }
        Ok(Subject::Belief(kind, term))
    }

    fn term(&mut self, depth: usize) -> Result<Term, Problem> {
        let (name, span) = self.word("a name or ?variable")?;
        if name == "_" || name.starts_with('?') {
            return Ok(Term::Variable(name.trim_start_matches('?').into()));
        }
        if !self.accept("(") {
            return Ok(Term::atom(name));
        }
        if depth >= NESTING_LIMIT {
            return Err(self.source.problem(span, format!("terms nest over {NESTING_LIMIT} deep here"), "simplify it"));
        }
        let mut arguments = vec![self.term(depth + 1)?];
        while self.accept(",") {
            arguments.push(self.term(depth + 1)?);
        }
        self.expect(")", "part arguments with commas, and close every (")?;
        Ok(Term::Compound(name.to_lowercase().into(), arguments.into()))
    }

    fn degree(&mut self) -> Result<f32, Problem> {
        let (word, span) = self.word("a degree")?;
        let number = word.trim_end_matches('%').parse::<f32>().ok().filter(|number| (0.0..=100.0).contains(number));
        let degree = number.map(|number| if word.ends_with('%') || number > 1.0 { number / 100.0 } else { number });
        degree.ok_or_else(|| {
            self.source.problem(span, format!("`{word}` is not a degree"), "write 0 to 1, or 0% to 100%")
        })
    }
}
