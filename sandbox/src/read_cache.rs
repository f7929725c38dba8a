//! Remembers the answers to reads by everything that they depended on. A wrong answer here would hide a bug.

use crate::footprint::Footprint;
use crate::ledger::{Clock, Entry, Ledger};
use soroban_env_host::xdr::{LedgerEntry, LedgerKey};
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

/// Enough for the states that cases often begin from, and the last few of this case and its probes.
const ANSWERS_PER_REQUEST: usize = 8;
/// The cache starts again when it is this full, which keeps a long run's memory flat.
const MOST_BYTES: usize = 8 << 20;
const BYTES_PER_DEPENDENCY: usize = 512;

struct Dependency {
    key: Rc<LedgerKey>,
    /// The value, and whether it was live. How long it stays live is nothing that a contract can see.
    held: Option<(Rc<LedgerEntry>, bool)>,
}

impl Dependency {
    fn holds(&self, ledger: &Ledger) -> bool {
        match (ledger.lookup(&self.key), &self.held) {
            (Ok(None), None) => true,
            (Ok(Some(entry)), Some((value, live))) => {
                entry.is_live(ledger.state.clock) == *live && (Rc::ptr_eq(&entry.value, value) || entry.value == *value)
            }
            _ => false,
        }
    }
}

#[derive(Clone)]
pub struct Reply {
    pub response: Rc<[u8]>,
    /// Kept so that a remembered read has the fingerprint that it would have if it ran.
    pub path: u32,
}

struct Answer {
    reply: Reply,
    dependencies: Vec<Dependency>,
    /// Set when the call could have consulted the clock or the PRNG.
    only_at: Option<Clock>,
}

impl Answer {
    fn weight(&self) -> usize {
        self.reply.response.len() + self.dependencies.len() * BYTES_PER_DEPENDENCY
    }
}

#[derive(Default)]
pub struct ReadCache {
    answers: HashMap<Vec<u8>, VecDeque<Answer>>,
    bytes: usize,
    pub hits: u64,
    pub misses: u64,
}

impl ReadCache {
    pub fn get(&mut self, request: &[u8], ledger: &Ledger) -> Option<Reply> {
        let answers = self.answers.get_mut(request)?;
        let index = answers.iter().position(|answer| {
            answer.only_at.is_none_or(|clock| clock == ledger.state.clock)
                && answer.dependencies.iter().all(|dependency| dependency.holds(ledger))
        })?;
        answers.make_contiguous()[..=index].rotate_right(1);
        self.hits += 1;
        Some(answers[0].reply.clone())
    }

    pub fn put(&mut self, request: &[u8], reply: Reply, footprint: Footprint, clock: Clock, volatile: bool) {
        if self.bytes > MOST_BYTES {
            self.clear();
        }
        let dependency = |(key, entry): (_, Option<Entry>)| Dependency {
            key,
            held: entry.map(|entry| (entry.value.clone(), entry.is_live(clock))),
        };
        let dependencies = footprint.reads.into_iter().map(dependency).collect();
        let answer = Answer { reply, dependencies, only_at: volatile.then_some(clock) };
        self.bytes += answer.weight();
        let answers = self.answers.entry(request.to_vec()).or_insert_with(|| {
            self.bytes += request.len();
            VecDeque::new()
        });
        answers.push_front(answer);
        if answers.len() > ANSWERS_PER_REQUEST {
            self.bytes -= answers.pop_back().map_or(0, |dropped| dropped.weight());
        }
    }

    pub fn clear(&mut self) {
        self.answers.clear();
        self.bytes = 0;
    }
}
