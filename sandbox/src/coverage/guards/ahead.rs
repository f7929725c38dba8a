//! Looks ahead from an arm of a branch, for as long as there is no choice to make.

use super::effort::Effort;
use super::machine::{End, Machine, Stop};
use super::value::Value;

/// A refusal is seldom more than a hundred steps from its guard.
const STEPS_AHEAD: u64 = 500;

/// One way out of a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arm<'a> {
    /// The branch's offset in the file.
    pub site: u64,
    pub label: usize,
    /// The branch's label for each operand.
    pub labels: &'a [usize],
}

impl<'a> Arm<'a> {
    pub fn chosen(site: u64, labels: &'a [usize], operand: u64) -> Self {
        Self { site, label: labels[operand.min(labels.len() as u64 - 1) as usize], labels }
    }
}

/// The rest of a call that can end in only one way.
pub struct Trail<'a> {
    pub end: End,
    /// The arms that it takes, each with whether it is in a caller of the function that the trail began in.
    pub arms: Vec<(Arm<'a>, bool)>,
}

pub fn forced_trail<'a>(mut machine: Machine<'a>, effort: &mut Effort) -> Option<Trail<'a>> {
    let (most, first_depth, mut arms) = (effort.steps + STEPS_AHEAD, machine.depth(), Vec::new());
    let (mut least_depth, mut has_assumed) = (first_depth, false);
    while effort.steps < most {
        match machine.run(effort) {
            // Then the type was not the one that the contract wanted.
            Stop::End(End::Trap) if has_assumed => return None,
            Stop::End(end) => return Some(Trail { end, arms }),
            Stop::Branch { site, labels, operand: Value::Exact(operand) } => {
                let arm = Arm::chosen(site, labels, operand);
                least_depth = least_depth.min(machine.depth());
                arms.push((arm, machine.depth() == least_depth && least_depth < first_depth));
                machine.jump(arm.label);
            }
            // Values are well typed, but void may be a `None`.
            Stop::Branch { site, labels, operand: Value::TypeTest { if_so, is_of_void: false } } => {
                has_assumed = true;
                machine.jump(Arm::chosen(site, labels, if_so.into()).label);
            }
            Stop::Branch { .. } => return None,
            Stop::Entered(_) => least_depth = least_depth.min(machine.depth() - 1),
            Stop::Join | Stop::Loop => {}
        }
    }
    None
}
