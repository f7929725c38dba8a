//! Turns a function's nested blocks into a flat list of steps, with every jump's place worked out.

use super::value::{Binary, Unary};
use crate::Result;
use wasmparser::{BlockType, FunctionBody, MemArg, Operator};

#[derive(Clone, Copy)]
pub struct Arity {
    pub parameters: usize,
    pub results: usize,
}

/// Where a jump lands, and what is then on the function's stack: `height` words, and `results` that it brings.
#[derive(Clone, Copy)]
pub struct Label {
    pub step: u32,
    pub height: usize,
    pub results: usize,
}

pub enum Step {
    Const(u64),
    Get(usize),
    Set(usize),
    Tee(usize),
    GetGlobal(u32),
    SetGlobal(u32),
    Drop,
    Select,
    Unary(Unary),
    Binary(Binary),
    Load {
        offset: u64,
        bytes: u64,
    },
    Store {
        offset: u64,
        bytes: u64,
    },
    /// It gives unknown results, and may write anywhere.
    Opaque(Arity),
    Call(usize),
    Jump(usize),
    /// The operand chooses a label, and the last is for all higher operands. `site` is its offset in the file.
    Branch {
        site: u64,
        arms: Vec<usize>,
    },
    /// Paths meet here.
    Join,
    Loop,
    Return,
    Trap,
}

pub struct Body {
    /// Other than the parameters.
    pub locals: usize,
    pub steps: Vec<Step>,
    pub labels: Vec<Label>,
}

/// A block that has begun and not ended.
struct Open {
    label: usize,
    results: usize,
    is_loop: bool,
    /// Where an `if` goes when its operand is zero, until its `else` is met.
    otherwise: Option<usize>,
}

struct Flattener<'a> {
    body: Body,
    open: Vec<Open>,
    height: usize,
    types: &'a [Arity],
    functions: &'a [Arity],
}

pub fn flatten(code: &FunctionBody, results: usize, types: &[Arity], functions: &[Arity]) -> Result<Body> {
    let locals = code.get_locals_reader()?.into_iter().map(|group| group.map(|(count, _)| count as usize));
    let body = Body { locals: locals.sum::<Result<_, _>>()?, steps: Vec::new(), labels: Vec::new() };
    let mut it = Flattener { body, open: Vec::new(), height: 0, types, functions };
    it.begin(results, false, None);
    for next in code.get_operators_reader()?.into_iter_with_offsets() {
        let (operator, site) = next?;
        it.add(&operator, site)?;
    }
    it.body.steps.push(Step::Return);
    Ok(it.body)
}

fn results_of(block: BlockType) -> Result<usize> {
    match block {
        BlockType::Empty => Ok(0),
        BlockType::Type(_) => Ok(1),
        BlockType::FuncType(_) => Err("a block has parameters or several results".into()),
    }
}

impl Flattener<'_> {
    fn add(&mut self, operator: &Operator, site: u64) -> Result<()> {
        use Operator::*;
        match *operator {
            Nop | DataDrop { .. } => {}
            Block { blockty } => self.begin(results_of(blockty)?, false, None),
            Loop { blockty } => {
                self.begin(results_of(blockty)?, true, None);
                self.push(Step::Loop, 0, 0);
            }
            If { blockty } => {
                let [otherwise, then] = [self.label_after_branch(), self.label_after_branch()];
                self.push(Step::Branch { site, arms: vec![otherwise, then] }, 1, 0);
                self.begin(results_of(blockty)?, false, Some(otherwise));
            }
            Else => {
                self.push(Step::Jump(self.target(0)), 0, 0);
                let otherwise = self.open.last_mut().and_then(|open| open.otherwise.take()).ok_or("a stray else")?;
                self.place(otherwise);
            }
            End => {
                let Open { label, results, is_loop, otherwise } = self.open.pop().ok_or("a stray end")?;
                if !is_loop {
                    otherwise.into_iter().chain([label]).for_each(|label| self.place(label));
                    self.push(Step::Join, 0, 0);
                }
                self.height = self.body.labels[label].height + results;
            }
            Br { relative_depth } => self.push(Step::Jump(self.target(relative_depth)), 0, 0),
            BrIf { relative_depth } => {
                let arms = vec![self.label_after_branch(), self.target(relative_depth)];
                self.push(Step::Branch { site, arms }, 1, 0);
            }
            BrTable { ref targets } => {
                let depths = targets.targets().chain([Ok(targets.default())]);
                let arms = depths.map(|depth| depth.map(|it| self.target(it))).collect::<Result<_, _>>()?;
                self.push(Step::Branch { site, arms }, 1, 0);
            }
            Return => self.push(Step::Jump(self.open[0].label), 0, 0),
            Unreachable => self.push(Step::Trap, 0, 0),
            Call { function_index } => {
                let Arity { parameters, results } = self.functions[function_index as usize];
                self.push(Step::Call(function_index as usize), parameters, results);
            }
            CallIndirect { type_index, .. } => {
                let Arity { parameters, results } = self.types[type_index as usize];
                self.opaque(parameters + 1, results);
            }
            MemoryCopy { .. } | MemoryFill { .. } | MemoryInit { .. } => self.opaque(3, 0),
            MemorySize { .. } => self.opaque(0, 1),
            I32Const { value } => self.push(Step::Const((value as u32).into()), 0, 1),
            I64Const { value } => self.push(Step::Const(value as u64), 0, 1),
            LocalGet { local_index } => self.push(Step::Get(local_index as usize), 0, 1),
            LocalSet { local_index } => self.push(Step::Set(local_index as usize), 1, 0),
            LocalTee { local_index } => self.push(Step::Tee(local_index as usize), 1, 1),
            GlobalGet { global_index } => self.push(Step::GetGlobal(global_index), 0, 1),
            GlobalSet { global_index } => self.push(Step::SetGlobal(global_index), 1, 0),
            Drop => self.push(Step::Drop, 1, 0),
            Select | TypedSelect { .. } => self.push(Step::Select, 3, 1),
            I32Load8U { memarg } | I64Load8U { memarg } => self.load(memarg, 1, None),
            I32Load16U { memarg } | I64Load16U { memarg } => self.load(memarg, 2, None),
            I32Load { memarg } | I64Load32U { memarg } => self.load(memarg, 4, None),
            I64Load { memarg } => self.load(memarg, 8, None),
            I32Load8S { memarg } => self.load(memarg, 1, Some(32)),
            I32Load16S { memarg } => self.load(memarg, 2, Some(32)),
            I64Load8S { memarg } => self.load(memarg, 1, Some(64)),
            I64Load16S { memarg } => self.load(memarg, 2, Some(64)),
            I64Load32S { memarg } => self.load(memarg, 4, Some(64)),
            I32Store8 { memarg } | I64Store8 { memarg } => self.store(memarg, 1),
            I32Store16 { memarg } | I64Store16 { memarg } => self.store(memarg, 2),
            I32Store { memarg } | I64Store32 { memarg } => self.store(memarg, 4),
            I64Store { memarg } => self.store(memarg, 8),
            _ => match (Unary::of(operator), Binary::of(operator)) {
                (Some(unary), _) => self.push(Step::Unary(unary), 1, 1),
                (_, Some(binary)) => self.push(Step::Binary(binary), 2, 1),
                _ => return Err("an instruction is not known".into()),
            },
        }
        Ok(())
    }

    /// Dead code may take more than there is.
    fn push(&mut self, step: Step, takes: usize, gives: usize) {
        self.body.steps.push(step);
        self.height = self.height.saturating_sub(takes) + gives;
    }

    fn opaque(&mut self, parameters: usize, results: usize) {
        self.push(Step::Opaque(Arity { parameters, results }), parameters, results);
    }

    fn load(&mut self, MemArg { offset, .. }: MemArg, bytes: u64, signed_to: Option<u32>) {
        self.push(Step::Load { offset, bytes }, 1, 1);
        self.body.steps.extend(signed_to.map(|to| Step::Unary(Unary::Extend { from: bytes as u32 * 8, to })));
    }

    fn store(&mut self, MemArg { offset, .. }: MemArg, bytes: u64) {
        self.push(Step::Store { offset, bytes }, 2, 0);
    }

    fn begin(&mut self, results: usize, is_loop: bool, otherwise: Option<usize>) {
        self.open.push(Open { label: self.body.labels.len(), results, is_loop, otherwise });
        let (step, results) = (self.body.steps.len() as u32, if is_loop { 0 } else { results });
        self.body.labels.push(Label { step, height: self.height, results });
    }

    fn label_after_branch(&mut self) -> usize {
        let (step, height) = (self.body.steps.len() as u32 + 1, self.height.saturating_sub(1));
        self.body.labels.push(Label { step, height, results: 0 });
        self.body.labels.len() - 1
    }

    fn place(&mut self, label: usize) {
        self.body.labels[label].step = self.body.steps.len() as u32;
        self.height = self.body.labels[label].height;
    }

    fn target(&self, depth: u32) -> usize {
        self.open[self.open.len() - 1 - depth as usize].label
    }
}
