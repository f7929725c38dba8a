//! How `addon` reaches JavaScript: through Node-API, or as a Wasm module with the same functions.

#[cfg(target_family = "wasm")]
mod calls;
#[cfg(target_family = "wasm")]
mod values;

#[cfg(target_family = "wasm")]
pub(crate) use {calls::*, squall_portable_macro::napi, values::*};

#[cfg(not(target_family = "wasm"))]
pub use {
    napi::bindgen_prelude::{BigInt, BigInt64Array, Buffer, Either, Uint8ArraySlice, Uint32Array, Uint32ArraySlice},
    napi::{Error, Result},
    napi_derive::napi,
};
