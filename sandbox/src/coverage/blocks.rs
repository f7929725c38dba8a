//! Cuts each function into blocks: runs of instructions that are entered only at their start.

use crate::Result;
use std::ops::Range;
use wasmparser::{FunctionBody, Operator, Parser, Payload};

pub struct Blocks {
    /// Where each lies in the file, in order. A block's id is its place here.
    pub spans: Vec<Range<u64>>,
    /// The ids in each function that has a body.
    pub of_function: Vec<Range<usize>>,
    /// DWARF counts addresses from here.
    pub code_start: u64,
}

impl Blocks {
    pub fn of(wasm: &[u8]) -> Result<Self> {
        let mut blocks = Blocks { spans: Vec::new(), of_function: Vec::new(), code_start: 0 };
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::CodeSectionStart { unchecked_range, .. } => blocks.code_start = unchecked_range.start,
                Payload::CodeSectionEntry(body) => blocks.add_function(&body)?,
                _ => {}
            }
        }
        Ok(blocks)
    }

    fn add_function(&mut self, body: &FunctionBody) -> Result<()> {
        let first = self.spans.len();
        let mut operators = body.get_operators_reader()?;
        let mut start = operators.original_position();
        // Whether each open construct is a loop. No branch lands on the end of a loop, or on that of the function.
        let mut loops = Vec::new();
        while !operators.eof() {
            let operator = operators.read()?;
            if matches!(operator, Operator::Block { .. } | Operator::If { .. } | Operator::Loop { .. }) {
                loops.push(matches!(operator, Operator::Loop { .. }));
            }
            let ends_block = match operator {
                Operator::BrIf { .. } | Operator::If { .. } | Operator::Else | Operator::Loop { .. } => true,
                Operator::End => loops.pop() != Some(true),
                _ => false,
            };
            if ends_block {
                self.spans.push(start..operators.original_position());
                start = operators.original_position();
            }
        }
        self.of_function.push(first..self.spans.len());
        Ok(())
    }
}
