//! Runs a contract with its arguments and all that the host gives it unknown, as far as constants decide its path.

use super::effort::Effort;
use super::flatten::{Arity, Body, Step};
use super::memory::Memory;
use super::program::{Function, Program};
use super::value::Value;

const DEEPEST_CALL: usize = 32;

/// How a call ends.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    /// With one of the contract's errors, returned or raised.
    Error(Value),
    ErrorOrNot,
    /// In a function that never returns.
    Panic,
    /// At a bare `unreachable`, as the SDK's conversions do.
    Trap,
    Success,
}

pub enum Stop<'a> {
    End(End),
    /// The machine is past the branch and its operand, and must be told where to jump.
    Branch {
        site: u64,
        labels: &'a [usize],
        operand: Value,
    },
    Entered(usize),
    Join,
    Loop,
}

#[derive(Clone, Copy)]
struct Frame<'a> {
    function: usize,
    body: &'a Body,
    next: u32,
    /// Where its locals begin among the words, and where its stack does.
    locals: usize,
    stack: usize,
}

#[derive(Clone)]
pub struct Machine<'a> {
    program: &'a Program<'a>,
    frame: Frame<'a>,
    callers: Vec<Frame<'a>>,
    words: Vec<Value>,
    memory: Memory,
    stack_pointer: Value,
}

impl<'a> Machine<'a> {
    pub fn enter(program: &'a Program<'a>, function: usize) -> Option<Self> {
        let Function::Own { body, .. } = &program.functions[function] else { return None };
        let mut words = vec![Value::Unknown; program.arities[function].parameters];
        words.resize(words.len() + body.locals, Value::Exact(0));
        let frame = Frame { function, body, next: 0, locals: 0, stack: words.len() };
        let stack_pointer = program.stack_pointer.map_or(Value::Unknown, Value::Exact);
        Some(Self { program, frame, callers: Vec::new(), words, memory: Memory::default(), stack_pointer })
    }

    /// Places are in the order in which a call passes them, but for loops.
    pub fn place(&self) -> Vec<u32> {
        // A caller is still at its call, which comes before the step that it will return to.
        self.callers.iter().map(|caller| caller.next - 1).chain([self.frame.next]).collect()
    }

    /// Keeps what holds of both, which are at one place, and says whether anything was lost.
    pub fn join(&mut self, other: &Machine) -> bool {
        let mut has_lost = self.memory.join(&other.memory);
        let own = self.words.iter_mut().chain([&mut self.stack_pointer]);
        for (word, other) in own.zip(other.words.iter().chain([&other.stack_pointer])) {
            let joined = word.join(*other);
            has_lost |= std::mem::replace(word, joined) != joined;
        }
        has_lost
    }

    pub fn depth(&self) -> usize {
        self.callers.len()
    }

    /// In steps.
    pub fn cost_of_copy(&self) -> u64 {
        self.words.len() as u64 / 64
    }

    pub fn jump(&mut self, label: usize) {
        let label = self.frame.body.labels[label];
        self.words.drain(self.frame.stack + label.height..self.words.len() - label.results);
        self.frame.next = label.step;
    }

    pub fn run(&mut self, effort: &mut Effort) -> Stop<'a> {
        loop {
            let step = &self.frame.body.steps[self.frame.next as usize];
            self.frame.next += 1;
            effort.steps += 1;
            match *step {
                Step::Const(word) => self.words.push(Value::Exact(word)),
                Step::Get(local) => self.words.push(self.words[self.frame.locals + local]),
                Step::Set(local) => self.words[self.frame.locals + local] = self.pop(),
                Step::Tee(local) => self.words[self.frame.locals + local] = self.words[self.words.len() - 1],
                Step::GetGlobal(0) => self.words.push(self.stack_pointer),
                Step::GetGlobal(_) => self.words.push(Value::Unknown),
                Step::SetGlobal(0) => {
                    self.stack_pointer = self.pop();
                    if let Value::Exact(address) = self.stack_pointer {
                        self.memory.forget_below(address);
                    }
                }
                Step::SetGlobal(_) | Step::Drop => _ = self.pop(),
                Step::Select => {
                    let (condition, second, first) = (self.pop(), self.pop(), self.pop());
                    self.words.push(condition.select(first, second));
                }
                Step::Unary(unary) => {
                    let operand = self.pop();
                    self.words.push(unary.apply(operand));
                }
                Step::Binary(binary) => {
                    let (right, left) = (self.pop(), self.pop());
                    self.words.push(binary.apply(left, right));
                }
                Step::Load { offset, bytes } => {
                    let value = match self.pop() {
                        Value::Exact(base) => self.load(base + offset, bytes),
                        _ => Value::Unknown,
                    };
                    self.words.push(value);
                }
                Step::Store { offset, bytes } => match (self.pop(), self.pop()) {
                    (value, Value::Exact(base)) => self.memory.store(base + offset, bytes, value),
                    _ => self.memory.forget(),
                },
                Step::Opaque(arity) => self.pass_over(arity, true),
                Step::Call(function) => {
                    if let Some(stop) = self.call(function, effort) {
                        return stop;
                    }
                }
                Step::Jump(label) => self.jump(label),
                Step::Branch { site, ref arms } => return Stop::Branch { site, labels: arms, operand: self.pop() },
                Step::Join => return Stop::Join,
                Step::Loop => return Stop::Loop,
                Step::Trap => return Stop::End(End::Trap),
                Step::Return => match self.callers.pop() {
                    Some(caller) => {
                        self.words.drain(self.frame.locals..self.frame.stack);
                        self.frame = caller;
                    }
                    None => return Stop::End(self.outcome()),
                },
            }
        }
    }

    fn pop(&mut self) -> Value {
        self.words.pop().unwrap_or(Value::Unknown)
    }

    fn load(&self, address: u64, bytes: u64) -> Value {
        self.memory.load(address, bytes).map_or_else(|| self.program.data(address, bytes), Value::Exact)
    }

    fn outcome(&mut self) -> End {
        match self.pop() {
            Value::ErrorOrNot => End::ErrorOrNot,
            value if value.is_error() => End::Error(value),
            _ => End::Success,
        }
    }

    fn call(&mut self, function: usize, effort: &Effort) -> Option<Stop<'a>> {
        let arity = self.program.arities[function];
        let is_running = self.callers.iter().chain([&self.frame]).any(|frame| frame.function == function);
        let is_too_deep = is_running || self.callers.len() == DEEPEST_CALL;
        match &self.program.functions[function] {
            Function::Fail => return Some(Stop::End(End::Error(self.pop()))),
            Function::Own { can_return: false, .. } => return Some(Stop::End(End::Panic)),
            Function::Host { writes_memory } => self.pass_over(arity, *writes_memory),
            Function::Own { body, .. } if is_too_deep || effort.is_tired_of(function, body) => {
                self.pass_over(arity, true)
            }
            Function::Own { body, .. } => {
                let locals = self.words.len() - arity.parameters;
                self.words.resize(self.words.len() + body.locals, Value::Exact(0));
                self.callers.push(self.frame);
                self.frame = Frame { function, body, next: 0, locals, stack: self.words.len() };
                return Some(Stop::Entered(function));
            }
        }
        None
    }

    fn pass_over(&mut self, Arity { parameters, results }: Arity, writes_memory: bool) {
        self.words.truncate(self.words.len() - parameters);
        self.words.resize(self.words.len() + results, Value::Unknown);
        if writes_memory {
            self.memory.forget();
        }
    }
}
