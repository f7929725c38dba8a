//! One guard of the source can be several arms: a function finds an entry missing, or in one of several states, and
//! its caller then tests what it gave. This chooses one arm to count.

use super::ahead::{Arm, Trail};
use super::machine::End;
use super::value::Value;
use std::collections::{BTreeMap, BTreeSet};

/// The arms that refuse, each with a trail for every time that the walk came to it.
pub type Refusals<'a> = BTreeMap<Arm<'a>, Vec<Trail<'a>>>;

/// Each guard, with the ways in which it refuses: an error's code, or `None` for a panic or an unknown code.
pub type Found<'a> = BTreeMap<Arm<'a>, BTreeSet<Option<u32>>>;

/// A test that several errors pass through only relays them. One that a single error does is that error's guard.
pub fn guards_among<'a>(refusals: &Refusals<'a>, harmless: &BTreeSet<Arm<'a>>) -> Found<'a> {
    let mut errors = BTreeMap::<Arm, BTreeSet<u64>>::new();
    for Trail { end, arms } in refusals.values().flatten() {
        let End::Error(Value::Exact(error)) = end else { continue };
        arms.iter().for_each(|(arm, _)| _ = errors.entry(*arm).or_default().insert(*error));
    }
    let is_relay = |arm: &Arm| errors.get(arm).is_some_and(|errors| errors.len() > 1);
    let last_test = |trail: &Trail<'a>| {
        let tests = trail.arms.iter().filter(|(arm, is_callers)| *is_callers || refusals.contains_key(arm));
        tests.map(|(arm, _)| *arm).filter(|arm| !harmless.contains(arm)).take_while(|arm| !is_relay(arm)).last()
    };
    let mut found = Found::new();
    for (arm, trails) in refusals.iter().filter(|(arm, _)| !is_relay(arm)) {
        for trail in trails {
            let code = if let End::Error(Value::Exact(error)) = trail.end { Some((error >> 32) as u32) } else { None };
            found.entry(last_test(trail).unwrap_or(*arm)).or_default().insert(code);
        }
    }
    found
}
