//! A call of the portable build, as engine/chains/soroban/sandbox/portable.ts makes it. Arguments and results are MessagePack.

use super::{Error, Result};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;

/// Buffers keep this much between calls, and not the room that a snapshot took.
const KEPT_BYTES: usize = 1 << 20;

thread_local! {
    static ARGUMENTS: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static REPLY: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[link(wasm_import_module = "squall")]
unsafe extern "C" {
    safe fn panicked(message: *const u8, length: usize);
}

#[unsafe(export_name = "_start")]
extern "C" fn start() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        panicked(message.as_ptr(), message.len());
    }));
}

/// Where to write the next call's arguments.
#[unsafe(export_name = "_room")]
extern "C" fn room(length: usize) -> *mut u8 {
    ARGUMENTS.with_borrow_mut(|arguments| {
        arguments.resize(length, 0);
        arguments.shrink_to(KEPT_BYTES);
        arguments.as_mut_ptr()
    })
}

/// Gives the address of a length, which is followed by a pair of an error's message and a result.
pub fn serve<Arguments: Deserialize<'static>, Value: Serialize>(
    function: impl FnOnce(Arguments) -> Result<Value>,
) -> *const u8 {
    // SAFETY: only `room` changes them, and JavaScript cannot call that until this returns.
    let bytes = ARGUMENTS.with_borrow(|it| unsafe { std::slice::from_raw_parts(it.as_ptr(), it.len()) });
    let result = rmp_serde::from_slice(bytes).map_err(|error| Error::from_reason(error.to_string())).and_then(function);
    REPLY.with_borrow_mut(|reply| {
        reply.resize(4, 0);
        reply.shrink_to(KEPT_BYTES);
        let pair = (result.as_ref().err().map(|error| &error.0), result.as_ref().ok());
        rmp_serde::encode::write_named(reply, &pair).expect("every result has an encoding");
        let length = reply.len() as u32 - 4;
        reply[..4].copy_from_slice(&length.to_le_bytes());
        reply.as_ptr()
    })
}

pub fn into_handle<T>(object: T) -> usize {
    Box::into_raw(Box::new(object)) as usize
}

/// Lets JavaScript hold objects of a type by their handles.
macro_rules! class {
    ($class:ident) => {
        $crate::binding::class!($class, &'static $class);
        $crate::binding::class!($class, &'static mut $class);
        const _: () = {
            #[unsafe(export_name = concat!("_drop", stringify!($class)))]
            extern "C" fn drop_object(handle: *mut $class) {
                // SAFETY: it is called once, after the JavaScript object is gone.
                drop(unsafe { Box::from_raw(handle) });
            }
        };
    };
    ($class:ident, $reference:ty) => {
        impl<'de> serde::Deserialize<'de> for $reference {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
                // SAFETY: a handle comes from a living object, and no call takes one object twice.
                usize::deserialize(input).map(|handle| -> Self { unsafe { &mut *(handle as *mut $class) } })
            }
        }
    };
}
pub(crate) use class;
