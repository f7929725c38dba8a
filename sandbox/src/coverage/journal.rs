//! The calls of one step and the states that they met, so that any of them can be run again with probes.

use crate::ledger::State;

/// Calls past this many are left out, which bounds what a step that loops can hold on to.
const MOST_CALLS: usize = 4096;

#[derive(Clone)]
pub struct Noted {
    pub request: Vec<u8>,
    pub state: State,
    pub path: u32,
    /// Whether the call ran out of budget.
    pub exhausted: bool,
    /// `None` for a read.
    pub shapes: Option<Vec<u32>>,
}

#[derive(Default)]
pub struct Journal {
    pub calls: Vec<Noted>,
    is_open: bool,
    /// While it is set, calls are not noted.
    pub is_paused: bool,
    /// The last call of each watch that is open, the innermost last. A watch sees calls whether or not they are noted.
    pub watches: Vec<Option<Noted>>,
}

impl Journal {
    pub fn open(&mut self) {
        self.calls.clear();
        self.is_open = true;
    }

    pub fn has_room(&self) -> bool {
        self.is_open && !self.is_paused && self.calls.len() < MOST_CALLS
    }

    /// Gives the last call since the innermost watch began. The watch around it has seen that call too.
    pub fn end_watch(&mut self) -> Option<Noted> {
        let last = self.watches.pop()??;
        if let Some(outer) = self.watches.last_mut() {
            *outer = Some(last.clone());
        }
        Some(last)
    }

    /// Gives for each call its path, whether it could write, and a count of shapes followed by those.
    pub fn close(&mut self) -> Vec<u32> {
        self.is_open = false;
        let mut summary = Vec::with_capacity(self.calls.len() * 4);
        for Noted { path, shapes, .. } in &self.calls {
            let stored = shapes.as_deref().unwrap_or_default();
            summary.extend([*path, shapes.is_some().into(), stored.len() as u32]);
            summary.extend(stored);
        }
        summary
    }
}
