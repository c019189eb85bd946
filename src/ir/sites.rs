//! What a backtrace shows for a call, a check or a raise. Under -g, each such span names a site. That
//! is one frame of the source, and leads to the frames that it has been inlined into.

use super::contract;
use crate::source::Span;
use indexmap::IndexSet;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site {
    pub span: Span,
    pub kind: SiteKind,
    /// Whether its function was inlined at its own request.
    pub is_inlined: bool,
    /// The number of the next site out, or 0.
    pub outer: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum SiteKind {
    /// A call, a check or a handler.
    Operation,
    Raise = contract::SITE_RAISE as u32,
    /// Adds to the exception's trace, where a raise starts a new one.
    Reraise = contract::SITE_RERAISE as u32,
    UntracedRaise = contract::SITE_UNTRACED_RAISE as u32,
}

/// Numbered from 1. Equal sites have one number.
#[derive(Default)]
pub struct Sites(IndexSet<Site>);

impl Sites {
    /// The C function that a handler starts with. The back end adds to its arguments.
    pub const CATCH: &str = "mlc_trace_catch";

    pub fn get(&self, number: u32) -> Site {
        self.0[number as usize - 1]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Site> {
        self.0.iter()
    }

    pub fn add(&mut self, site: Site) -> u32 {
        self.0.insert_full(site).0 as u32 + 1
    }

    /// `span`, as a frame of its own.
    pub fn mark(&mut self, span: Span, kind: SiteKind) -> Span {
        Span { site: self.add(Site { span, kind, is_inlined: false, outer: 0 }), ..span }
    }

    /// What a site becomes when its function is inlined at the site `call`.
    pub fn inlined(&mut self, number: u32, call: u32, is_requested: bool) -> u32 {
        if number == 0 {
            return call;
        }
        let site = self.get(number);
        let is_inlined = site.is_inlined || (is_requested && site.outer == 0);
        let outer = self.inlined(site.outer, call, is_requested);
        self.add(Site { outer, is_inlined, ..site })
    }
}
