//! The calls of the host that tell why a contract refused: what it looked for, verified or wanted a signature of.

use super::probes::{Helper, Probes, Record};
use wasm_encoder::InstructionSink;

const VOID: i64 = 2;

/// Each is logged with two values. engine/chains/soroban/operands.ts has them in the same order.
#[derive(Clone, Copy)]
pub enum Question {
    /// The key and the message.
    Ed25519,
    /// The digest and the signature, from which the key is recovered.
    Secp256k1,
    /// The key and the digest.
    Secp256r1,
    /// A key of the contract's storage, and whether it is there.
    Entry,
    /// A map or a vector, and what is sought in it.
    Member,
    /// The ledger's time or number, and nothing.
    Clock,
    /// The address, and nothing.
    Auth,
}

/// A call of an import that asks a question.
#[derive(Clone, Copy)]
pub struct Asking {
    question: Question,
    arity: u32,
}

impl Asking {
    /// Imports go by their short names in soroban-env-common's env.json.
    pub fn of_import(module: &str, name: &str) -> Option<Self> {
        let (question, arity) = match (module, name) {
            ("c", "0") => (Question::Ed25519, 3),
            ("c", "2") => (Question::Secp256k1, 3),
            ("c", "3") => (Question::Secp256r1, 3),
            ("l", "0") => (Question::Entry, 2),
            ("m", "1" | "4") | ("v", "d" | "e" | "f") => (Question::Member, 2),
            ("x", "3" | "4") => (Question::Clock, 0),
            ("a", "0") => (Question::Auth, 1),
            ("a", "_") => (Question::Auth, 2),
            _ => return None,
        };
        Some(Self { question, arity })
    }

    /// Writes the call of `import` with its probe.
    /// `locals` is the first of three that hold 64 bits.
    pub fn write(self, code: &mut InstructionSink, import: u32, locals: u32, probes: &Probes) {
        let arguments = locals..locals + self.arity;
        let call = |code: &mut InstructionSink| {
            arguments.clone().for_each(|local| _ = code.local_get(local));
            code.call(import);
        };
        let log = |code: &mut InstructionSink, first: u32, second: Option<u32>| {
            // `Note` could flush, and so part the record from its values.
            code.i64_const(Record::Question.head(self.question as u32).into()).call(probes.index(Helper::Put));
            code.local_get(first);
            match second {
                Some(second) => code.local_get(second),
                None => code.i64_const(VOID),
            };
            code.call(probes.index(Helper::Objects));
        };
        arguments.clone().rev().for_each(|local| _ = code.local_set(local));
        match self.question {
            // These two are logged with the host's answer.
            Question::Entry | Question::Clock => {
                let answer = locals + 2;
                code.call(probes.index(Helper::Flush));
                call(code);
                code.local_tee(answer);
                if self.arity == 0 { log(code, answer, None) } else { log(code, locals, Some(answer)) }
            }
            // The host may fail the rest, so they are logged first.
            question => {
                log(code, locals, (!matches!(question, Question::Auth)).then_some(locals + 1));
                call(code);
            }
        }
    }
}
