//! Walks every path of one export, into the functions that it calls, and looks ahead from each arm of each branch.
//!
//! The walk does not follow an arm that refuses. So the tests by which callers pass an error up see only successes,
//! are decided by constants, and are not counted as further guards.

use super::ahead::{Arm, forced_trail};
use super::effort::Effort;
use super::machine::{End, Machine, Stop};
use super::relays::{Found, Refusals, guards_among};
use super::value::Value;
use std::collections::{BTreeMap, BTreeSet, HashMap};

const MOST_WALKS: usize = 4;

/// It gives nothing if the effort is spent.
pub fn guards_from<'a>(start: &Machine<'a>, effort: &mut Effort) -> Option<Found<'a>> {
    let mut walk = Walk::default();
    for _ in 0..MOST_WALKS {
        walk = Walk { harmless: walk.harmless, doubted: walk.doubted, ..Walk::default() };
        effort.forget_walks();
        walk.wait(start.clone());
        while let Some((_, machine)) = walk.pending.pop_first() {
            walk.follow(machine, effort)?;
        }
        // A shared function's arm may refuse for one caller and not for another, and a probe there could not tell
        // which. The next walk follows it, to find the caller's own test.
        let count = walk.refusals.len();
        walk.doubted.extend(walk.refusals.keys().filter(|arm| walk.decided.contains(arm)));
        walk.refusals.retain(|arm, _| !walk.harmless.contains(arm) && !walk.decided.contains(arm));
        if walk.refusals.len() == count {
            break;
        }
    }
    walk.harmless.append(&mut walk.decided);
    Some(guards_among(&walk.refusals, &walk.harmless))
}

#[derive(Default)]
struct Walk<'a> {
    /// The arms after which a call has been seen to go on.
    harmless: BTreeSet<Arm<'a>>,
    /// The arms that constants chose. To look ahead from them all would double the work.
    decided: BTreeSet<Arm<'a>>,
    /// Those of an earlier walk that also refused, as a test of a sum does after a loop that may not run.
    doubted: BTreeSet<Arm<'a>>,
    refusals: Refusals<'a>,
    /// The earliest is taken first, so that all the paths into a place have met before any leaves it.
    pending: BTreeMap<Vec<u32>, Machine<'a>>,
    /// What has held each time at the head of each loop.
    loops: HashMap<Vec<u32>, Machine<'a>>,
}

impl<'a> Walk<'a> {
    fn wait(&mut self, machine: Machine<'a>) {
        self.pending.entry(machine.place()).and_modify(|other| _ = other.join(&machine)).or_insert(machine);
    }

    fn follow(&mut self, mut machine: Machine<'a>, effort: &mut Effort) -> Option<()> {
        while !effort.is_spent() {
            match machine.run(effort) {
                Stop::End(_) => return Some(()),
                Stop::Entered(function) => effort.note_walk(function),
                Stop::Join => {
                    self.wait(machine);
                    return Some(());
                }
                Stop::Loop => match self.loops.get_mut(&machine.place()) {
                    Some(earlier) => {
                        if !earlier.join(&machine) {
                            return Some(());
                        }
                        machine = earlier.clone();
                    }
                    None => _ = self.loops.insert(machine.place(), machine.clone()),
                },
                Stop::Branch { site, labels, operand: Value::Exact(operand) } => {
                    let arm = Arm::chosen(site, labels, operand);
                    machine.jump(arm.label);
                    if !self.doubted.contains(&arm) {
                        self.decided.insert(arm);
                    } else if forced_trail(machine.clone(), effort).is_none_or(|trail| trail.end == End::Success) {
                        self.harmless.insert(arm);
                    } else {
                        return Some(());
                    }
                }
                Stop::Branch { site, labels, operand } => {
                    self.fork(&machine, site, labels, operand, effort);
                    return Some(());
                }
            }
        }
        None
    }

    fn fork(&mut self, machine: &Machine<'a>, site: u64, labels: &'a [usize], operand: Value, effort: &mut Effort) {
        let take = |label: &usize| {
            effort.steps += machine.cost_of_copy();
            let mut machine = machine.clone();
            machine.jump(*label);
            (Arm { site, label: *label, labels }, forced_trail(machine.clone(), effort), machine)
        };
        let taken: Vec<_> = BTreeSet::from_iter(labels).into_iter().map(take).collect();
        let has_way_on = taken.iter().any(|(_, trail, _)| trail.as_ref().is_none_or(|it| it.end == End::Success));
        for (arm, trail, machine) in taken {
            let is_wrong_type =
                matches!(operand, Value::TypeTest { if_so, .. } if arm != Arm::chosen(site, labels, if_so.into()));
            let refuses = match trail.as_ref().map(|trail| trail.end) {
                Some(End::Trap) => continue,
                // A client unwraps what another contract returned, and a payload is decoded a field at a time.
                Some(End::Error(_) | End::Panic) if is_wrong_type => continue,
                Some(End::Error(_) | End::Panic) => true,
                // An export that leaves early with an unknown code passes an error on. Deeper down, the arm may just be
                // the end of the loop that copies a result.
                Some(End::ErrorOrNot) => has_way_on && machine.depth() == 0,
                Some(End::Success) | None => false,
            };
            if refuses && !self.harmless.contains(&arm) {
                self.refusals.entry(arm).or_default().extend(trail);
            } else {
                self.harmless.insert(arm);
                self.wait(machine);
            }
        }
    }
}
