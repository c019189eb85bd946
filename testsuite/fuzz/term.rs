//! Generated source: text that remembers the type of each subterm and the binder of each name.

use std::fmt;

use crate::types::Type;

#[derive(Clone)]
pub struct Term {
    /// Names that the term binds carry this number.
    pub id: usize,
    pub ty: Type,
    pub parts: Vec<Part>,
}

#[derive(Clone)]
pub enum Part {
    Text(String),
    Name(Name),
    Child(Term),
}

#[derive(Clone, Copy)]
pub struct Name {
    pub stem: &'static str,
    pub binder: usize,
}

impl Term {
    pub fn children(&self) -> impl Iterator<Item = &Term> {
        self.parts
            .iter()
            .filter_map(|part| if let Part::Child(child) = part { Some(child) } else { None })
    }

    /// The subterm reached by taking these children in turn.
    pub fn at(&mut self, path: &[usize]) -> &mut Term {
        path.iter().fold(self, |term, &child| {
            term.children_mut().nth(child).expect("the path leads to a term")
        })
    }

    fn children_mut(&mut self) -> impl Iterator<Item = &mut Term> {
        self.parts
            .iter_mut()
            .filter_map(|part| if let Part::Child(child) = part { Some(child) } else { None })
    }

    /// Whether every name lies inside the term that binds it.
    pub fn is_closed(&self) -> bool {
        self.is_bound_by(&mut Vec::new())
    }

    fn is_bound_by(&self, binders: &mut Vec<usize>) -> bool {
        binders.push(self.id);
        let is_bound = self.parts.iter().all(|part| match part {
            Part::Text(_) => true,
            Part::Name(name) => binders.contains(&name.binder),
            Part::Child(child) => child.is_bound_by(binders),
        });
        binders.pop();
        is_bound
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.parts.iter().try_for_each(|part| match part {
            Part::Text(text) => out.write_str(text),
            Part::Name(name) => write!(out, "{}{}", name.stem, name.binder),
            Part::Child(child) => child.fmt(out),
        })
    }
}
