//! The nested terms of which beliefs and rules are made.

use std::fmt;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Term {
    Atom(Arc<str>),
    /// Written `?name`. The variable `_` matches anything and binds nothing.
    Variable(Arc<str>),
    Compound(Arc<str>, Arc<[Term]>),
}

/// The values that a rule's variables have taken.
pub type Bindings = Vec<(Arc<str>, Term)>;

impl Term {
    pub fn atom(name: impl fmt::Display) -> Self {
        Self::Atom(name.to_string().to_lowercase().replace(' ', "_").into())
    }

    /// `name(a, b, …)`, of atoms.
    pub fn of(name: &str, arguments: &[&dyn fmt::Display]) -> Self {
        Self::Compound(name.into(), arguments.iter().map(Self::atom).collect())
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Atom(name) | Self::Variable(name) | Self::Compound(name, _) => name,
        }
    }

    pub fn arguments(&self) -> &[Term] {
        match self {
            Self::Compound(_, arguments) => arguments,
            _ => &[],
        }
    }

    /// Matches this pattern to a fact. After a failure, the caller drops the bindings that were added.
    pub fn unify(&self, fact: &Term, bindings: &mut Bindings) -> bool {
        match (self, fact) {
            (Self::Variable(name), _) if &**name == "_" => true,
            (Self::Variable(name), _) => match bindings.iter().find(|(bound, _)| bound == name) {
                Some((_, value)) => value == fact,
                None => {
                    bindings.push((name.clone(), fact.clone()));
                    true
                }
            },
            (Self::Atom(a), Self::Atom(b)) => a == b,
            (Self::Compound(a, patterns), Self::Compound(b, facts)) => {
                a == b
                    && patterns.len() == facts.len()
                    && patterns.iter().zip(facts.iter()).all(|(pattern, fact)| pattern.unify(fact, bindings))
            }
            _ => false,
        }
    }

    /// The term with its variables replaced, if all are bound.
    pub fn ground(&self, bindings: &Bindings) -> Option<Term> {
        match self {
            Self::Atom(_) => Some(self.clone()),
            Self::Variable(name) => bindings.iter().find(|(bound, _)| bound == name).map(|(_, value)| value.clone()),
            Self::Compound(name, arguments) => {
                Some(Self::Compound(name.clone(), arguments.iter().map(|a| a.ground(bindings)).collect::<Option<_>>()?))
            }
        }
    }

    pub fn variables(&self) -> Vec<&str> {
        match self {
            Self::Variable(name) => vec![name],
            _ => self.arguments().iter().flat_map(Self::variables).collect(),
        }
    }

    pub fn depth(&self) -> usize {
        self.arguments().iter().map(|argument| argument.depth() + 1).max().unwrap_or(0)
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Atom(name) => f.write_str(name),
            Self::Variable(name) if &**name == "_" => f.write_str("_"),
            Self::Variable(name) => write!(f, "?{name}"),
            Self::Compound(name, arguments) => {
                write!(f, "{name}({})", arguments.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
