//! The literals in a Wasm's code, as engine/chains/soroban/wasm-constants.ts reads them.

use super::probes::U32_TAG;
use crate::Result;
use serde_json::json;
use std::collections::BTreeSet;
use wasmparser::{DataKind, Operator, Parser, Payload};

const LONGEST_TEXT: usize = 64;

/// Most 32-bit constants are addresses and offsets. One that is compared, multiplied or divided by is a number.
fn takes_a_number(operator: &Operator) -> bool {
    use Operator::*;
    matches!(operator, I32Eq | I32Ne | I32Mul | I32DivS | I32DivU | I32RemS | I32RemU)
        || matches!(operator, I32LtS | I32LtU | I32GtS | I32GtU | I32LeS | I32LeU | I32GeS | I32GeU)
}

/// A function of the contract's own takes these bare, and the host takes them as `U32Val`s.
fn address_or_length(operator: &Operator) -> Option<usize> {
    match *operator {
        Operator::I32Const { value } => Some(value as u32 as usize),
        Operator::I64Const { value } if value as u32 == U32_TAG as u32 && value > U32_TAG => {
            Some((value >> 32) as usize)
        }
        _ => None,
    }
}

pub fn constants(wasm: &[u8]) -> Result<String> {
    let (mut narrow, mut wide, mut slices, mut segments) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new(), vec![]);
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::CodeSectionEntry(body) => {
                let operators = body.get_operators_reader()?.into_iter().collect::<Result<Vec<_>, _>>()?;
                // Text is passed as its address and then its length.
                let numbers: Vec<_> = operators.iter().filter_map(address_or_length).collect();
                slices.extend(numbers.windows(2).map(|pair| (pair[0], pair[1])));
                for pair in operators.windows(2) {
                    match pair {
                        [Operator::I32Const { value }, next] if takes_a_number(next) => _ = narrow.insert(*value),
                        [Operator::I64Const { value }, _] => _ = wide.insert(*value),
                        _ => {}
                    }
                }
            }
            Payload::DataSection(section) => {
                for segment in section {
                    let segment = segment?;
                    if let DataKind::Active { offset_expr, .. } = segment.kind
                        && let Operator::I32Const { value } = offset_expr.get_operators_reader().read()?
                    {
                        segments.push((value as u32 as usize, segment.data));
                    }
                }
            }
            _ => {}
        }
    }
    // The names of fields and variants are in tables of such pairs.
    for (_, data) in &segments {
        let words: Vec<_> = data.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word) as usize).collect();
        slices.extend(words.windows(2).map(|pair| (pair[0], pair[1])));
    }
    let text_at = |(address, length): (usize, usize)| {
        let bytes =
            segments.iter().find_map(|(start, data)| data.get(address.checked_sub(*start)?..)?.get(..length))?;
        let is_text = (1..=LONGEST_TEXT).contains(&length) && bytes.iter().all(|byte| (b' '..=b'~').contains(byte));
        str::from_utf8(bytes).ok().filter(|_| is_text)
    };
    let texts: BTreeSet<_> = slices.into_iter().filter_map(text_at).collect();
    let wide: Vec<_> = wide.iter().map(i64::to_string).collect();
    Ok(json!({ "narrow": narrow, "wide": wide, "texts": texts }).to_string())
}
