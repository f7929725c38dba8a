//! The portable build's stand-ins for the types of napi that `addon` uses.

use serde::{Deserialize, Serialize};
pub use serde_bytes::ByteBuf as Buffer;

pub struct Error(pub String);

impl Error {
    pub fn from_reason(reason: String) -> Self {
        Self(reason)
    }
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Either<A, B> {
    A(A),
    B(B),
}

/// An extension of MessagePack: a kind, and the little-endian bytes of the numbers.
#[derive(Serialize, Deserialize)]
#[serde(rename = "_ExtStruct")]
pub struct Numbers<const KIND: i8>((i8, Buffer));

impl<const KIND: i8> Numbers<KIND> {
    fn of(bytes: impl IntoIterator<Item = u8>) -> Self {
        Self((KIND, Vec::from_iter(bytes).into()))
    }
}

pub type BigInt = Numbers<0>;
pub type Uint32Array = Numbers<1>;
pub type BigInt64Array = Numbers<2>;

impl From<u64> for BigInt {
    fn from(number: u64) -> Self {
        Self::of(number.to_le_bytes())
    }
}

impl BigInt {
    /// Its low 64 bits, which are all that cross.
    pub fn get_i64(&self) -> (i64,) {
        (self.0.1.first_chunk().copied().map_or(0, i64::from_le_bytes),)
    }
}

impl From<Vec<u32>> for Uint32Array {
    fn from(numbers: Vec<u32>) -> Self {
        Self::of(numbers.into_iter().flat_map(u32::to_le_bytes))
    }
}

impl From<Vec<i64>> for BigInt64Array {
    fn from(numbers: Vec<i64>) -> Self {
        Self::of(numbers.into_iter().flat_map(i64::to_le_bytes))
    }
}

/// A copy, so JavaScript does not see what is written to it.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Slice<T>(T);

pub type Uint8ArraySlice = Slice<Buffer>;
pub type Uint32ArraySlice = Slice<Vec<u32>>;

impl<T> Slice<T> {
    /// # Safety
    /// It is safe, but napi's is not.
    pub unsafe fn as_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
