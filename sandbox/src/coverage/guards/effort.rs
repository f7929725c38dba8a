//! Bounds the search of one export, which would otherwise go through a function once for each path of calls to it.

use super::flatten::Body;
use std::collections::HashMap;

/// After so many steps, a long function that has been walked a few times is passed over.
const THOROUGH_STEPS: u64 = 60_000;
const SHORT_FUNCTION: usize = 48;
const ENOUGH_WALKS: u32 = 2;

pub struct Effort {
    pub steps: u64,
    most_steps: u64,
    walks: HashMap<usize, u32>,
}

impl Effort {
    pub fn new(most_steps: u64) -> Self {
        Self { steps: 0, most_steps, walks: HashMap::new() }
    }

    pub fn is_spent(&self) -> bool {
        self.steps >= self.most_steps
    }

    pub fn note_walk(&mut self, function: usize) {
        *self.walks.entry(function).or_default() += 1;
    }

    pub fn forget_walks(&mut self) {
        self.walks.clear();
    }

    pub fn is_tired_of(&self, function: usize, body: &Body) -> bool {
        self.steps > THOROUGH_STEPS
            && body.steps.len() > SHORT_FUNCTION
            && self.walks.get(&function).is_some_and(|walks| *walks >= ENOUGH_WALKS)
    }
}
