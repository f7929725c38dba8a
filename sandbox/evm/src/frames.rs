//! The tree of calls that a transaction makes, as a list in the order in which they began.

use revm::Inspector;
use revm::bytecode::Bytecode;
use revm::context_interface::ContextTr;
use revm::interpreter::{
    CallInputs, CallOutcome, CallScheme, CreateInputs, CreateOutcome, InstructionResult, InterpreterResult,
};
use revm::primitives::{Address, B256, Bytes, U256};

use crate::known_code::KnownCode;
use crate::reply::Reply;

/// A call's input costs no gas to pass again, so a loop could fill the memory with copies of it.
const MOST_BYTES: usize = 4 << 20;
/// What is kept of each input and output after that.
const SHORTENED_BYTES: usize = 132;

#[derive(Clone, Copy, Default)]
enum Kind {
    #[default]
    Call,
    StaticCall,
    DelegateCall,
    Create,
    SelfDestruct,
}

#[derive(Default)]
struct Frame {
    depth: usize,
    kind: Kind,
    from: Address,
    /// Whose storage it runs on.
    to: Address,
    code: Option<(B256, Bytecode)>,
    value: U256,
    input: Bytes,
    output: Bytes,
    result: InstructionResult,
}

#[derive(Default)]
pub struct Frames {
    all: Vec<Frame>,
    /// The places in `all` of those that have not ended.
    open: Vec<usize>,
    kept_bytes: usize,
}

impl Frames {
    pub fn clear(&mut self) {
        self.all.clear();
        self.open.clear();
        self.kept_bytes = 0;
    }

    pub fn write(&self, known_code: &mut KnownCode, reply: &mut Reply) {
        reply.count(self.all.len());
        for frame in &self.all {
            reply.count(frame.depth);
            reply.u8(frame.kind as u8);
            reply.address(frame.from);
            reply.address(frame.to);
            let code = frame.code.as_ref();
            reply.index(code.and_then(|(hash, code)| known_code.identify(*hash, code.original_byte_slice())));
            reply.word(frame.value);
            reply.bytes(&frame.input);
            reply.bytes(&frame.output);
            let failure = if frame.result.is_ok() { String::new() } else { format!("{:?}", frame.result) };
            reply.bytes(failure.as_bytes());
        }
    }

    fn keep(&mut self, bytes: &[u8]) -> Bytes {
        let fits = self.kept_bytes + bytes.len() <= MOST_BYTES;
        let kept = if fits { bytes } else { &bytes[..bytes.len().min(SHORTENED_BYTES)] };
        self.kept_bytes += kept.len();
        Bytes::copy_from_slice(kept)
    }

    fn begin(&mut self, frame: Frame) {
        self.all.push(Frame { depth: self.open.len(), ..frame });
        self.open.push(self.all.len() - 1);
    }

    fn end(&mut self, ending: &InterpreterResult) -> &mut Frame {
        let output = self.keep(&ending.output);
        let frame = &mut self.all[self.open.pop().expect("a frame ends only after it has begun")];
        frame.output = output;
        frame.result = ending.result;
        frame
    }
}

impl<Context: ContextTr> Inspector<Context> for Frames {
    fn call(&mut self, context: &mut Context, inputs: &mut CallInputs) -> Option<CallOutcome> {
        let kind = match inputs.scheme {
            CallScheme::Call => Kind::Call,
            CallScheme::StaticCall => Kind::StaticCall,
            CallScheme::DelegateCall | CallScheme::CallCode => Kind::DelegateCall,
        };
        let input = self.keep(&inputs.input.as_bytes(context));
        self.begin(Frame {
            kind,
            from: inputs.caller,
            to: inputs.target_address,
            code: Some(inputs.known_bytecode.clone()),
            value: inputs.transfer_value().unwrap_or_default(),
            input,
            ..Frame::default()
        });
        None
    }

    fn call_end(&mut self, _: &mut Context, _: &CallInputs, outcome: &mut CallOutcome) {
        self.end(&outcome.result);
    }

    fn create(&mut self, _: &mut Context, inputs: &mut CreateInputs) -> Option<CreateOutcome> {
        self.begin(Frame { kind: Kind::Create, from: inputs.caller(), value: inputs.value(), ..Frame::default() });
        None
    }

    fn create_end(&mut self, _: &mut Context, _: &CreateInputs, outcome: &mut CreateOutcome) {
        let frame = self.end(&outcome.result);
        frame.to = outcome.address.unwrap_or_default();
        if !frame.result.is_revert() {
            // What a constructor returns is the contract's code.
            frame.output = Bytes::new();
            let code = Bytecode::new_legacy(outcome.result.output.clone());
            frame.code = Some((code.hash_slow(), code));
        }
    }

    fn selfdestruct(&mut self, from: Address, to: Address, value: U256) {
        self.all.push(Frame { depth: self.open.len(), kind: Kind::SelfDestruct, from, to, value, ..Frame::default() });
    }
}
