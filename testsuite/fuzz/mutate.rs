//! Damages a well-typed program by copying one of its terms over another. The result is often ill typed, and
//! sometimes well typed in a way that no rule intended.

use fastrand::Rng;

use crate::term::Term;

pub fn mutate(file: &Term, random: &mut Rng) -> Term {
    let mut paths = Vec::new();
    collect_expressions(file, &mut Vec::new(), &mut paths);
    loop {
        let [from, to] = [(); 2].map(|()| &paths[random.usize(..paths.len())]);
        let mut mutant = file.clone();
        *mutant.at(to) = mutant.at(from).clone();
        if mutant.is_closed() {
            return mutant;
        }
    }
}

fn collect_expressions(term: &Term, path: &mut Vec<usize>, paths: &mut Vec<Vec<usize>>) {
    for (index, child) in term.children().enumerate() {
        path.push(index);
        if !child.ty.is_structure() {
            paths.push(path.clone());
        }
        collect_expressions(child, path, paths);
        path.pop();
    }
}
