//! Hands back a value of every type that a spec can name.
#![no_std]

use soroban_sdk::{
    Address, Bytes, BytesN, Duration, Env, I256, Map, MuxedAddress, String, Symbol, Timepoint, U256, Val, Vec,
    contract, contracterror, contractevent, contractimpl, contracttype,
};

#[contracttype]
#[derive(Clone)]
pub struct Order {
    pub owner: Address,
    pub amount: i128,
    pub memo: Option<String>,
    pub side: Side,
}

#[contracttype]
#[derive(Clone)]
pub struct Pair(pub u32, pub Symbol);

#[contracttype]
#[derive(Clone, Copy)]
pub enum Side {
    Buy = 1,
    Sell = 5,
}

#[contracttype]
#[derive(Clone)]
pub enum Shape {
    Point,
    Circle(u64),
    Placed(Order, Pair),
}

#[contracttype]
#[derive(Clone)]
pub struct Tree {
    pub label: u32,
    pub children: Vec<Tree>,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum MathError {
    Negative = 1,
    TooBig = 2,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum AccessError {
    Locked = 1,
}

#[contractevent]
pub struct Filled {
    #[topic]
    pub owner: Address,
    pub order: Order,
    pub price: u64,
}

#[contractevent(topics = ["book", "moved"], data_format = "vec")]
pub struct Moved {
    pub from: u32,
    pub to: u32,
}

#[contractevent(data_format = "single-value")]
pub struct Shaped {
    pub shape: Shape,
}

#[contract]
pub struct Types;

#[contractimpl]
impl Types {
    pub fn echo_bool(value: bool) -> bool {
        value
    }

    pub fn echo_u32(value: u32) -> u32 {
        value
    }

    pub fn echo_i32(value: i32) -> i32 {
        value
    }

    pub fn echo_u64(value: u64) -> u64 {
        value
    }

    pub fn echo_i64(value: i64) -> i64 {
        value
    }

    pub fn echo_u128(value: u128) -> u128 {
        value
    }

    pub fn echo_i128(value: i128) -> i128 {
        value
    }

    pub fn echo_u256(value: U256) -> U256 {
        value
    }

    pub fn echo_i256(value: I256) -> I256 {
        value
    }

    pub fn echo_timepoint(value: Timepoint) -> Timepoint {
        value
    }

    pub fn echo_duration(value: Duration) -> Duration {
        value
    }

    pub fn echo_bytes(value: Bytes) -> Bytes {
        value
    }

    pub fn echo_bytes4(value: BytesN<4>) -> BytesN<4> {
        value
    }

    pub fn echo_string(value: String) -> String {
        value
    }

    pub fn echo_symbol(value: Symbol) -> Symbol {
        value
    }

    pub fn echo_address(value: Address) -> Address {
        value
    }

    pub fn echo_muxed(value: MuxedAddress) -> MuxedAddress {
        value
    }

    pub fn echo_option(value: Option<i128>) -> Option<i128> {
        value
    }

    pub fn echo_vec(value: Vec<Option<u32>>) -> Vec<Option<u32>> {
        value
    }

    pub fn echo_map(value: Map<Address, i128>) -> Map<Address, i128> {
        value
    }

    pub fn echo_nested_map(value: Map<Symbol, Map<i64, Bytes>>) -> Map<Symbol, Map<i64, Bytes>> {
        value
    }

    pub fn echo_tuple(value: (u32, String, Vec<bool>)) -> (u32, String, Vec<bool>) {
        value
    }

    pub fn echo_struct(value: Order) -> Order {
        value
    }

    pub fn echo_tuple_struct(value: Pair) -> Pair {
        value
    }

    pub fn echo_enum(value: Side) -> Side {
        value
    }

    pub fn echo_union(value: Shape) -> Shape {
        value
    }

    pub fn echo_tree(value: Tree) -> Tree {
        value
    }

    pub fn echo_val(value: Val) -> Val {
        value
    }

    pub fn echo_errors(value: Vec<MathError>) -> Vec<MathError> {
        value
    }

    pub fn echo_any_errors(value: Vec<soroban_sdk::Error>) -> Vec<soroban_sdk::Error> {
        value
    }

    pub fn nothing() {}

    /// A client must not mistake these for properties of its own.
    pub fn name() -> u32 {
        1
    }

    pub fn address() -> u32 {
        2
    }

    pub fn halve(value: i32) -> Result<i32, MathError> {
        if value < 0 { Err(MathError::Negative) } else { Ok(value / 2) }
    }

    pub fn open() -> Result<(), AccessError> {
        Err(AccessError::Locked)
    }

    pub fn announce(env: Env, order: Order) {
        Filled { owner: order.owner.clone(), order, price: 7 }.publish(&env);
        Moved { from: 1, to: 2 }.publish(&env);
        Shaped { shape: Shape::Circle(3) }.publish(&env);
        #[allow(deprecated)]
        env.events().publish((Symbol::new(&env, "undeclared"), 9u32), -1i64);
    }
}
