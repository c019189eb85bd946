//! Makes a failing program small. Each step replaces a term with a shorter one of the same type, so the program
//! stays well typed and still ends.

use crate::generate::Generator;
use crate::term::Term;

/// How many of a term's own subterms are tried in its place.
const MOST_SUBTERMS: usize = 4;

pub fn shrink(file: Term, generator: &mut Generator, fails: impl FnMut(&Term) -> bool) -> Term {
    let mut shrinker = Shrinker { file, generator, fails };
    loop {
        let before = length(&shrinker.file);
        shrinker.visit(&mut Vec::new());
        if length(&shrinker.file) == before {
            return shrinker.file;
        }
    }
}

struct Shrinker<'a, 'b, Fails> {
    file: Term,
    generator: &'a mut Generator<'b>,
    fails: Fails,
}

impl<Fails: FnMut(&Term) -> bool> Shrinker<'_, '_, Fails> {
    /// Shrinks the term at `path`, then its children. The last goes first, since it uses the names of the others.
    fn visit(&mut self, path: &mut Vec<usize>) {
        while self.replace(path) {}
        for child in (0..self.file.at(path).children().count()).rev() {
            path.push(child);
            self.visit(path);
            path.pop();
        }
    }

    fn replace(&mut self, path: &[usize]) -> bool {
        let term = self.file.at(path).clone();
        let mut candidates = Vec::from_iter(self.generator.simplest(&term.ty));
        nearest_of_same_type(&term, &term, &mut candidates);
        let files = candidates
            .into_iter()
            .filter(|candidate| length(candidate) < length(&term))
            .map(|candidate| {
                let mut file = self.file.clone();
                *file.at(path) = candidate;
                file
            });
        let smaller = files.filter(Term::is_closed).take(1 + MOST_SUBTERMS).find(&mut self.fails);
        smaller.map(|file| self.file = file).is_some()
    }
}

fn nearest_of_same_type(whole: &Term, part: &Term, found: &mut Vec<Term>) {
    for child in part.children() {
        if child.ty == whole.ty {
            found.push(child.clone());
        } else {
            nearest_of_same_type(whole, child, found);
        }
    }
}

fn length(term: &Term) -> usize {
    term.to_string().len()
}
