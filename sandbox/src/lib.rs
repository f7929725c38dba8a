//! soroban-env-host behind a small bytes-in, bytes-out interface. docs/contributing/architecture.md has the map.

mod addon;
mod base;
mod binding;
mod call_graph;
mod call_tree;
mod classic;
mod config_entries;
mod costs;
mod coverage;
mod effects;
mod execution;
mod explain;
mod failure;
mod footprint;
#[cfg(target_os = "linux")]
mod guest_memory;
mod ledger;
mod listing;
mod metering;
mod mock_answers;
mod modules;
mod network;
mod parsed_code;
mod read_cache;
mod request;
mod response;
mod sandbox;
mod simulation;
mod snapshot;
mod transaction;
mod wasm;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: guest_memory::GuestMemoryAllocator = guest_memory::GuestMemoryAllocator;

#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;
