//! What is known of a word without running the contract.

use wasmparser::Operator;

/// The lower half of a `Val` that is one of a contract's own errors.
const CONTRACT_ERROR: u32 = 3;
const VOID_TAG: u64 = 2;
const FIRST_NUMBER_TAG: u64 = 4;
const TAG_MASK: u64 = 0xff;

#[derive(Clone, Copy, PartialEq)]
pub enum Value {
    Unknown,
    /// A 32-bit word has zeros above it.
    Exact(u64),
    /// An unknown word that was shifted down, and so has no tag.
    Untagged,
    /// The lower half of an unknown 64-bit word.
    LowerHalf,
    /// The lowest byte of one, which in a `Val` is its type.
    Tag,
    /// A test of a `Val`'s type, which gives `if_so` for a value that has that type.
    TypeTest {
        if_so: bool,
        is_of_void: bool,
    },
    /// A contract's error, with an unknown code.
    Error,
    /// Either an error or a result, chosen with no branch.
    ErrorOrNot,
}

use Value::*;

impl Value {
    pub fn is_error(self) -> bool {
        self == Error || matches!(self, Exact(word) if word as u32 == CONTRACT_ERROR && word >> 32 != 0)
    }

    pub fn join(self, other: Value) -> Value {
        if self == other { self } else { Unknown }
    }

    pub fn select(self, first: Value, second: Value) -> Value {
        match self {
            Exact(0) => second,
            Exact(_) => first,
            _ if first == second => first,
            _ if first.is_error() && second.is_error() => Error,
            _ if first.is_error() || second.is_error() => ErrorOrNot,
            _ => Unknown,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Unary {
    IsZero,
    Wrap,
    /// Extends the sign of the lowest `from` bits through `to` bits.
    Extend {
        from: u32,
        to: u32,
    },
    Other,
}

fn signed(word: u64, bits: u32) -> i64 {
    (word << (64 - bits)) as i64 >> (64 - bits)
}

pub fn lowest(word: u64, bits: u32) -> u64 {
    word & u64::MAX >> (64 - bits)
}

impl Unary {
    pub fn of(operator: &Operator) -> Option<Self> {
        use Operator::*;
        Some(match operator {
            I32Eqz | I64Eqz => Unary::IsZero,
            I32WrapI64 => Unary::Wrap,
            I32Extend8S => Unary::Extend { from: 8, to: 32 },
            I32Extend16S => Unary::Extend { from: 16, to: 32 },
            I64Extend8S => Unary::Extend { from: 8, to: 64 },
            I64Extend16S => Unary::Extend { from: 16, to: 64 },
            I64Extend32S | I64ExtendI32S => Unary::Extend { from: 32, to: 64 },
            I64ExtendI32U => Unary::Extend { from: 64, to: 64 },
            I32Clz | I32Ctz | I32Popcnt | I64Clz | I64Ctz | I64Popcnt | MemoryGrow { .. } => Unary::Other,
            _ => return None,
        })
    }

    pub fn apply(self, operand: Value) -> Value {
        match (self, operand) {
            (Unary::IsZero, Exact(word)) => Exact((word == 0).into()),
            (Unary::IsZero, TypeTest { if_so, is_of_void }) => TypeTest { if_so: !if_so, is_of_void },
            (Unary::Wrap, Exact(word)) => Exact(lowest(word, 32)),
            (Unary::Wrap, Tag | Untagged) => operand,
            (Unary::Wrap, _) => LowerHalf,
            (Unary::Extend { from, to }, Exact(word)) => Exact(lowest(signed(word, from) as u64, to)),
            _ => Unknown,
        }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Shl,
    ShrU,
    ShrS,
    Eq,
    Ne,
    /// True for the orderings that are given, of less, equal and greater.
    Order {
        is_signed: bool,
        holds: [bool; 3],
    },
    Other,
}

#[derive(Clone, Copy)]
pub struct Binary {
    kind: Kind,
    bits: u32,
}

impl Binary {
    pub fn of(operator: &Operator) -> Option<Self> {
        use Operator::*;
        let order = |is_signed, holds: [u8; 3]| Kind::Order { is_signed, holds: holds.map(|it| it == 1) };
        let (kind, is_narrow) = match operator {
            I32Add | I64Add => (Kind::Add, matches!(operator, I32Add)),
            I32Sub | I64Sub => (Kind::Sub, matches!(operator, I32Sub)),
            I32Mul | I64Mul => (Kind::Mul, matches!(operator, I32Mul)),
            I32And | I64And => (Kind::And, matches!(operator, I32And)),
            I32Or | I64Or => (Kind::Or, matches!(operator, I32Or)),
            I32Xor | I64Xor => (Kind::Xor, matches!(operator, I32Xor)),
            I32Shl | I64Shl => (Kind::Shl, matches!(operator, I32Shl)),
            I32ShrU | I64ShrU => (Kind::ShrU, matches!(operator, I32ShrU)),
            I32ShrS | I64ShrS => (Kind::ShrS, matches!(operator, I32ShrS)),
            I32Eq | I64Eq => (Kind::Eq, matches!(operator, I32Eq)),
            I32Ne | I64Ne => (Kind::Ne, matches!(operator, I32Ne)),
            I32LtU | I64LtU => (order(false, [1, 0, 0]), matches!(operator, I32LtU)),
            I32LeU | I64LeU => (order(false, [1, 1, 0]), matches!(operator, I32LeU)),
            I32GeU | I64GeU => (order(false, [0, 1, 1]), matches!(operator, I32GeU)),
            I32GtU | I64GtU => (order(false, [0, 0, 1]), matches!(operator, I32GtU)),
            I32LtS | I64LtS => (order(true, [1, 0, 0]), matches!(operator, I32LtS)),
            I32LeS | I64LeS => (order(true, [1, 1, 0]), matches!(operator, I32LeS)),
            I32GeS | I64GeS => (order(true, [0, 1, 1]), matches!(operator, I32GeS)),
            I32GtS | I64GtS => (order(true, [0, 0, 1]), matches!(operator, I32GtS)),
            I32DivS | I32DivU | I32RemS | I32RemU | I32Rotl | I32Rotr => (Kind::Other, true),
            I64DivS | I64DivU | I64RemS | I64RemU | I64Rotl | I64Rotr => (Kind::Other, false),
            _ => return None,
        };
        Some(Binary { kind, bits: if is_narrow { 32 } else { 64 } })
    }

    pub fn apply(self, left: Value, right: Value) -> Value {
        let is_wide = self.bits == 64;
        match (self.kind, left, right) {
            (_, Exact(left), Exact(right)) => {
                self.compute(left, right).map_or(Unknown, |it| Exact(lowest(it, self.bits)))
            }
            (Kind::ShrU | Kind::ShrS, ..) | (Kind::And, Untagged, _) => Untagged,
            (Kind::And, _, Exact(TAG_MASK)) if is_wide || left == LowerHalf => Tag,
            // The other tags are those of true, of false and of errors, which a contract's own logic tests.
            (Kind::Eq | Kind::Ne, Tag, Exact(tag @ (VOID_TAG | FIRST_NUMBER_TAG..))) => {
                TypeTest { if_so: matches!(self.kind, Kind::Eq), is_of_void: tag == VOID_TAG }
            }
            (Kind::And | Kind::Or, TypeTest { .. }, _) if left == right => left,
            (Kind::Add | Kind::Or, _, Exact(word)) if is_wide && word as u32 == CONTRACT_ERROR => Error,
            _ => Unknown,
        }
    }

    fn compute(self, left: u64, right: u64) -> Option<u64> {
        let shift = right % u64::from(self.bits);
        Some(match self.kind {
            Kind::Add => left.wrapping_add(right),
            Kind::Sub => left.wrapping_sub(right),
            Kind::Mul => left.wrapping_mul(right),
            Kind::And => left & right,
            Kind::Or => left | right,
            Kind::Xor => left ^ right,
            Kind::Shl => left << shift,
            Kind::ShrU => left >> shift,
            Kind::ShrS => (signed(left, self.bits) >> shift) as u64,
            Kind::Eq => (left == right).into(),
            Kind::Ne => (left != right).into(),
            Kind::Order { is_signed, holds } => {
                let order =
                    if is_signed { signed(left, self.bits).cmp(&signed(right, self.bits)) } else { left.cmp(&right) };
                holds[(order as i8 + 1) as usize].into()
            }
            Kind::Other => return None,
        })
    }
}
