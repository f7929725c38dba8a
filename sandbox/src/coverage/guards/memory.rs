//! The constants that are known to be in a contract's memory. A function returns a `Result` or an `Option` there.

use super::value::{Value, lowest};

#[derive(Clone, Copy, PartialEq)]
struct Cell {
    start: u64,
    end: u64,
    word: u64,
}

/// No two cells overlap.
#[derive(Clone, Default)]
pub struct Memory(Vec<Cell>);

impl Memory {
    pub fn load(&self, start: u64, bytes: u64) -> Option<u64> {
        let cell = self.0.iter().find(|cell| cell.start <= start && start + bytes <= cell.end)?;
        Some(lowest(cell.word >> (8 * (start - cell.start)), 8 * bytes as u32))
    }

    pub fn store(&mut self, start: u64, bytes: u64, value: Value) {
        let end = start + bytes;
        self.0.retain(|cell| cell.end <= start || end <= cell.start);
        if let Value::Exact(word) = value {
            self.0.push(Cell { start, end, word: lowest(word, 8 * bytes as u32) });
        }
    }

    pub fn forget_below(&mut self, address: u64) {
        self.0.retain(|cell| cell.start >= address);
    }

    pub fn forget(&mut self) {
        self.0.clear();
    }

    /// Keeps what both know, and says whether anything was lost.
    pub fn join(&mut self, other: &Memory) -> bool {
        let before = self.0.len();
        self.0.retain(|cell| other.load(cell.start, cell.end - cell.start) == Some(cell.word));
        self.0.len() < before
    }
}
