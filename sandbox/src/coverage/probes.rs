//! The functions that are added to a Wasm. They gather records in pages of their own, and hand them to the host's log.
//!
//! A message is a list of words. The first is `MARK` and the entry's id. Each record is then a word of a probe's id and
//! its `Record`, which for a comparison is followed by the two operands. The host takes only UTF-8, so a word is
//! written as sixteen ASCII bytes: the low seven bits of each of its bytes, and then their top bits.

use wasm_encoder::{BlockType, Function, InstructionSink, MemArg, MemArgTarget, ValType};

pub const MARK: u32 = u32::from_be_bytes(*b"sqll");
pub const WORD_BYTES: usize = 16;
pub const RECORD_BITS: u32 = 3;
const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
const TOP_BITS: u64 = 0x0101_0101_0101_0101;
pub const PAGE: u64 = 64 << 10;
const MESSAGE_BYTES: u64 = 4 << 10;
pub const U32_TAG: i64 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Record {
    Block,
    Order32,
    Equality32,
    Order64,
    Equality64,
    /// Its id is that of the guard, and of no probe.
    Guard,
    /// Its id is a `Question`, and it ends a message whose objects belong to that. Other objects were compared.
    Question,
    /// Its operands are the letters of two short symbols.
    Symbols,
}

impl Record {
    pub const ALL: [Record; 8] = {
        use Record::*;
        [Block, Order32, Equality32, Order64, Equality64, Guard, Question, Symbols]
    };

    pub fn is_wide(self) -> bool {
        matches!(self, Record::Order64 | Record::Equality64)
    }

    pub fn head(self, probe: u32) -> i32 {
        (probe << RECORD_BITS | self as u32) as i32
    }
}

pub fn read_word(bytes: &[u8; WORD_BYTES]) -> u64 {
    let both = u128::from_le_bytes(*bytes);
    both as u64 | ((both >> 64) as u64) << 7
}

/// In the order in which they are added.
#[derive(Clone, Copy)]
pub enum Helper {
    Put,
    Flush,
    Block,
    Compare,
    Objects,
    /// Records a head, however often it is reached.
    Note,
}

impl Helper {
    pub const ALL: [Helper; 6] =
        [Helper::Put, Helper::Flush, Helper::Block, Helper::Compare, Helper::Objects, Helper::Note];

    pub fn signature(self) -> (&'static [ValType], &'static [ValType]) {
        use ValType::{I32, I64};
        match self {
            Helper::Put => (&[I64], &[]),
            Helper::Flush => (&[], &[]),
            Helper::Block | Helper::Note => (&[I32], &[]),
            Helper::Compare => (&[I32, I64, I64], &[]),
            Helper::Objects => (&[I64, I64], &[]),
        }
    }
}

/// Where the probes' functions and memory are.
pub struct Probes {
    /// The index of the import `log_from_linear_memory`.
    pub log: u32,
    pub first_helper: u32,
    /// The size of the contract's own memory.
    pub pages: u64,
    /// A comparison in a loop or in a shared function is recorded this often in one invocation.
    pub repeats: u8,
}

// Offsets in the probes' memory. There is a counter of one byte for each probe.
const LENGTH: u64 = 0;
const OBJECTS: u64 = 8;
const MESSAGE: u64 = 24;
const RECORDS: u64 = MESSAGE + WORD_BYTES as u64;
const COUNTERS: u64 = RECORDS + MESSAGE_BYTES + 3 * WORD_BYTES as u64;

impl Probes {
    pub fn pages_needed(probes: u32) -> u64 {
        (COUNTERS + u64::from(probes)).div_ceil(PAGE)
    }

    pub fn index(&self, helper: Helper) -> u32 {
        self.first_helper + helper as u32
    }

    /// Stands in for an export, so that records say which one they belong to and none is left behind.
    pub fn entry(&self, id: u32, export: u32, parameters: u32) -> Function {
        let mut function = Function::new([]);
        let code = &mut function.instructions();
        let head = u64::from(MARK) << 32 | u64::from(id);
        code.i32_const(0).i64_const((head & LOW_BITS) as i64).i64_store(self.at(MESSAGE));
        code.i32_const(0).i64_const((head >> 7 & TOP_BITS) as i64).i64_store(self.at(MESSAGE + 8));
        for parameter in 0..parameters {
            code.local_get(parameter);
        }
        code.call(export).call(self.index(Helper::Flush)).end();
        function
    }

    pub fn helper(&self, helper: Helper) -> Function {
        let mut function = Function::new([]);
        let code = &mut function.instructions();
        let (put, flush) = (self.index(Helper::Put), self.index(Helper::Flush));
        match helper {
            Helper::Put => {
                self.length(code).local_get(0).i64_const(LOW_BITS as i64).i64_and().i64_store(self.at(RECORDS));
                self.length(code).local_get(0).i64_const(7).i64_shr_u().i64_const(TOP_BITS as i64).i64_and();
                code.i64_store(self.at(RECORDS + 8)).i32_const(0);
                self.length(code).i32_const(WORD_BYTES as i32).i32_add().i32_store(self.at(LENGTH));
            }
            Helper::Flush => {
                self.length(code).i32_eqz().br_if(0);
                self.log(code, 0);
            }
            Helper::Block => self.begin_record(code, 1),
            Helper::Compare => {
                self.begin_record(code, self.repeats.into());
                code.local_get(1).call(put).local_get(2).call(put);
            }
            Helper::Objects => {
                code.i32_const(0).local_get(0).i64_store(self.at(OBJECTS));
                code.i32_const(0).local_get(1).i64_store(self.at(OBJECTS + 8));
                self.log(code, 2);
            }
            Helper::Note => _ = code.local_get(0).i64_extend_i32_u().call(put),
        }
        if matches!(helper, Helper::Block | Helper::Compare | Helper::Note) {
            self.length(code).i32_const(MESSAGE_BYTES as i32).i32_ge_u().if_(BlockType::Empty).call(flush).end();
        }
        code.end();
        function
    }

    /// Writes the head that is the first parameter, or returns if its probe has fired `most` times.
    fn begin_record(&self, code: &mut InstructionSink, most: i32) {
        let probe = |code: &mut InstructionSink| _ = code.local_get(0).i32_const(RECORD_BITS as i32).i32_shr_u();
        probe(code);
        code.i32_load8_u(self.at(COUNTERS)).i32_const(most).i32_ge_u().br_if(0);
        probe(code);
        probe(code);
        code.i32_load8_u(self.at(COUNTERS)).i32_const(1).i32_add().i32_store8(self.at(COUNTERS));
        code.local_get(0).i64_extend_i32_u().call(self.index(Helper::Put));
    }

    /// Logs the message, with so many of the values at `OBJECTS`, and empties it. Each argument is a `U32Val`.
    fn log(&self, code: &mut InstructionSink, objects: u64) {
        let tagged = |number: u64| (number << 32) as i64 | U32_TAG;
        code.i64_const(tagged(self.at(MESSAGE).offset));
        self.length(code).i64_extend_i32_u().i64_const(32).i64_shl().i64_const(tagged(WORD_BYTES as u64)).i64_add();
        code.i64_const(tagged(self.at(OBJECTS).offset)).i64_const(tagged(objects)).call(self.log).drop();
        code.i32_const(0).i32_const(0).i32_store(self.at(LENGTH));
    }

    fn length<'a, 'b>(&self, code: &'a mut InstructionSink<'b>) -> &'a mut InstructionSink<'b> {
        code.i32_const(0).i32_load(self.at(LENGTH))
    }

    fn at(&self, offset: u64) -> MemArg {
        MemArg { offset: self.pages * PAGE + offset, align: 0, target: MemArgTarget::Memory(0), ordering: None }
    }
}
