//! What the passes find out about a program. Nothing here changes it.

pub mod flow;
pub mod induction;
pub mod purity;
pub mod range;
pub mod values;
