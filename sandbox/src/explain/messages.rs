//! What a copy with stack probes tells through the host's log.
//!
//! A message begins with four letters for its kind. The host takes only UTF-8, so an offset is four bytes of seven bits.

use soroban_env_host::xdr::{Hash, ScVal};

pub const TRAP: [u8; 4] = *b"sq:t";
pub const HOST_CALL: [u8; 4] = *b"sq:h";
/// engine/chains/soroban/explain/panic-hook.ts writes this one.
const PANIC: [u8; 4] = *b"sq:p";

/// A place in one invocation. Offsets are from the start of the file.
pub struct Stop {
    /// Stands for the code that ran, which the ledger cannot tell of a contract that the call deployed or upgraded.
    pub code: u32,
    /// The instruction itself, and then each call that led to it.
    pub stack: Vec<u32>,
    /// The branch that chose a trap. An optimiser sends all of a function's overflows to one instruction.
    pub branch: Option<u32>,
}

pub enum ProbeMessage {
    Trap(Stop),
    HostCall(Stop),
    Panic(String),
}

/// As many bits of a code's hash as an offset has.
pub fn code_id(hash: &Hash) -> u32 {
    u32::from_be_bytes([hash.0[0], hash.0[1], hash.0[2], hash.0[3]]) >> 4
}

pub fn offset_word(offset: u64) -> i32 {
    i32::from_le_bytes([0, 7, 14, 21].map(|shift| (offset >> shift) as u8 & 0x7f))
}

fn read_offset(word: &[u8; 4]) -> u32 {
    word.iter().rev().fold(0, |offset, byte| offset << 7 | u32::from(byte & 0x7f))
}

impl ProbeMessage {
    /// `None` for a log of the contract's own.
    pub fn read(data: &ScVal) -> Option<Self> {
        let ScVal::String(text) = data else { return None };
        let (kind, rest) = text.as_slice().split_first_chunk::<4>()?;
        let mut offsets = rest.as_chunks::<4>().0.iter().map(read_offset);
        let code = offsets.next().unwrap_or_default();
        let branch = offsets.next().filter(|offset| *offset > 0);
        match *kind {
            TRAP => Some(Self::Trap(Stop { code, stack: offsets.rev().collect(), branch })),
            HOST_CALL => Some(Self::HostCall(Stop { code, stack: offsets.rev().collect(), branch: None })),
            PANIC => Some(Self::Panic(String::from_utf8_lossy(rest).into_owned())),
            _ => None,
        }
    }
}
