//! Rebuilds the tree of contract calls from the host's diagnostic events.

use crate::explain::messages::{ProbeMessage, Stop};
use soroban_env_host::events::Events;
use soroban_env_host::xdr::{ContractEventBody, ContractId, Hash, ScAddress, ScError, ScErrorCode, ScSymbol, ScVal};

pub struct Frame {
    pub contract: ScAddress,
    pub function: ScSymbol,
    /// The host logs one argument bare, several as a vector and none as void. Only a spec can tell them apart.
    pub args: ScVal,
    /// `None` if the frame failed.
    pub returned: Option<ScVal>,
    /// The first error since the frame's last call that it survived, with the host's words for it.
    pub error: Option<(ScError, String)>,
    /// Whether the caller recovered from this frame's failure.
    pub caught: bool,
    /// The address whose auth it asked for, when no entry gave it.
    pub unmet: Option<ScAddress>,
    pub logs: Vec<ScVal>,
    /// How many of its caller's logs came before it.
    pub logs_before: u32,
    /// Where it failed, and what it panicked with. Only a copy with stack probes tells these.
    pub stop: Option<Stop>,
    pub panic: Option<String>,
    /// Its last call of the host, which is where it stopped only if that call failed.
    last_host_call: Option<Stop>,
    pub children: Vec<Frame>,
}

impl Frame {
    /// The frames from this one down to that in which its failure began.
    pub fn failing_path(&self) -> impl Iterator<Item = &Frame> {
        std::iter::successors(Some(self), |frame| {
            frame.children.last().filter(|child| child.returned.is_none() && !child.caught)
        })
    }

    pub fn is_auth_check(&self) -> bool {
        self.function.as_slice() == b"__check_auth"
    }

    /// The frames from this one down to the first that lacked an entry of one of these signers.
    pub fn path_to_unmet(&self, signers: &[ScAddress]) -> Option<Vec<&Frame>> {
        let below = self.children.iter().find_map(|child| child.path_to_unmet(signers));
        let lacks = self.unmet.as_ref().is_some_and(|address| signers.contains(address));
        below.or_else(|| lacks.then(Vec::new)).map(|path| [vec![self], path].concat())
    }

    pub fn all(&self, test: &impl Fn(&Frame) -> bool) -> bool {
        test(self) && self.children.iter().all(|child| child.all(test))
    }
}

#[derive(Default)]
pub struct CallTree {
    /// One for a contract call. An upload has none, and a deployment has its constructor.
    pub roots: Vec<Frame>,
    /// The host's words for the first error outside any contract, such as its reason to reject an upload.
    pub host_error: Option<String>,
    /// False when the diagnostics ran out of their budget, so that the tree lacks its end.
    pub is_whole: bool,
    stack: Vec<Frame>,
}

impl CallTree {
    fn pop(&mut self) {
        if let Some(frame) = self.stack.pop() {
            self.stack.last_mut().map_or(&mut self.roots, |parent| &mut parent.children).push(frame);
        }
    }

    /// A frame that fails logs no return. It has ended once a frame below it speaks.
    fn unwind_to(&mut self, speaker: Option<&ScAddress>) -> Option<&mut Frame> {
        while self.stack.last().is_some_and(|frame| Some(&frame.contract) != speaker) {
            self.pop();
        }
        self.stack.last_mut()
    }

    pub fn build(diagnostics: Events, is_whole: bool) -> Self {
        let mut tree = CallTree { is_whole, ..Default::default() };
        for event in diagnostics.0.into_iter().map(|logged| logged.event) {
            let ContractEventBody::V0(body) = event.body;
            let Some((ScVal::Symbol(kind), topics)) = body.topics.split_first() else { continue };
            let speaker = tree.unwind_to(event.contract_id.map(ScAddress::Contract).as_ref());
            match (kind.as_slice(), topics, speaker) {
                (b"fn_call", [ScVal::Bytes(id), ScVal::Symbol(function)], caller) => {
                    let logs_before = caller.map_or(0, |frame| frame.logs.len() as u32);
                    let Ok(id) = id.as_slice().try_into() else { continue };
                    tree.stack.push(Frame {
                        contract: ScAddress::Contract(ContractId(Hash(id))),
                        function: function.clone(),
                        args: body.data,
                        returned: None,
                        error: None,
                        caught: false,
                        unmet: None,
                        logs: Vec::new(),
                        logs_before,
                        stop: None,
                        panic: None,
                        last_host_call: None,
                        children: Vec::new(),
                    });
                }
                (b"fn_return", _, Some(frame)) => {
                    frame.returned = Some(body.data);
                    tree.pop();
                }
                (b"error", [ScVal::Error(error)], Some(frame)) => note_error(frame, error, &body.data),
                (b"error", _, None) => _ = tree.host_error.get_or_insert_with(|| message_of(&body.data)),
                (b"log", _, Some(frame)) => note_log(frame, body.data),
                _ => {}
            }
        }
        tree.unwind_to(None);
        tree
    }
}

fn note_log(frame: &mut Frame, data: ScVal) {
    match ProbeMessage::read(&data) {
        Some(ProbeMessage::Trap(stop)) => frame.stop = Some(stop),
        Some(ProbeMessage::HostCall(stop)) => frame.last_host_call = Some(stop),
        Some(ProbeMessage::Panic(text)) => frame.panic = Some(text),
        None if message_of(&data).starts_with("VM call trapped") => frame.stop = frame.last_host_call.take(),
        None => frame.logs.push(data),
    }
}

fn note_error(frame: &mut Frame, error: &ScError, data: &ScVal) {
    let message = message_of(data);
    let subject = match data {
        ScVal::Vec(Some(items)) => items.get(1),
        _ => None,
    };
    match (message.as_str(), subject) {
        ("Unauthorized function call for address", Some(ScVal::Address(address))) => {
            frame.unmet.get_or_insert_with(|| address.clone());
        }
        // The host checks an account's signatures itself, with error codes that would pass for this frame's own.
        ("failed account authentication with error", Some(ScVal::Address(ScAddress::Account(_)))) => {
            if let Some((cause, _)) = &mut frame.error {
                *cause = ScError::Auth(ScErrorCode::InvalidAction);
            }
        }
        _ => {}
    }
    if message == "contract try_call failed" {
        frame.error = None;
        if let Some(child) = frame.children.last_mut() {
            child.caught = child.returned.is_none();
        }
    } else {
        frame.error.get_or_insert((error.clone(), message));
    }
}

fn message_of(data: &ScVal) -> String {
    match data {
        ScVal::String(text) => text.to_utf8_string_lossy(),
        ScVal::Vec(Some(items)) => items.first().map(message_of).unwrap_or_default(),
        _ => String::new(),
    }
}
